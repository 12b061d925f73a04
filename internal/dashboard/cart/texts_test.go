package cart_test

import (
	"testing"
	"time"

	"voiced/internal/dashboard/cart"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
)

func TestACartThatStaffFinishKeepsItsCallersConsentToTexts(t *testing.T) {
	s := webtest.New(t, cart.Mount)
	storetest.Must(t, s.Store.AddReceiver(t.Context(), store.Receiver{ID: "texts", Branch: "quay", Name: "texts", Kind: store.KindSMS, Sealed: []byte("unused")}, "owner"))
	for _, c := range []struct {
		from, phone string
		then        []string
		want        bool
	}{
		{"+13125550101", "312-555-0101", []string{"yes"}, true},
		{"+13125550102", "312-555-0199", []string{"yes"}, false},
		{"+13125550103", "312-555-0103", []string{"no"}, false},
		{"+13125550104", "312-555-0104", nil, false},
		{"+13125550105", "312-555-0105", []string{"yes", "yes"}, true},
		{"+13125550106", "312-555-0106", []string{"yes", "yes", "don't text me"}, false},
	} {
		call := s.Talk("quay", c.from, time.Now(), append([]string{"fries", "that's all", "Ana"}, c.then...)...)
		d := open(s, "?call="+call)
		d["phone"] = c.phone
		s.Call("POST", webtest.API+"/cart/place", d.body("3.00", webtest.Fries), 200)
		if o := webtest.Must(s.Store.Order(t.Context(), "quay", call+"/1")); o.Texts != c.want {
			t.Errorf("%+v: consent is %t", c, o.Texts)
		}
	}
}
