package escpos_test

import (
	"testing"

	"voiced/internal/escpos"
	"voiced/internal/escpos/escpostest"
)

func TestTextIsSetInTheCodePage(t *testing.T) {
	for _, c := range []struct{ page, text, want string }{
		{"437", "Crème brûlée, jalapen\u0303o £2", "Crème brûlée, jalapeño £2"},
		{"437", "São Phở Łódź smørrebrød €2", "Sao Pho Lódz smorrebrod EUR2"},
		{"850", "São smørrebrød €2", "São smørrebrød EUR2"},
		{"858", "São €2", "São €2"},
		{"1252", "œuf “raw” – €2 \u0081\u009d", "œuf “raw” – €2"},
		{"437", "Mom’s ¾ lb… 寿司 \xff", "Mom's 3/4 lb... ?? ?"},
		{"437", "a\x1b@b\x1dV\x00c\x10\x04\x01d\x7f\r\ne\u202ef", "a @b V c d ef"},
	} {
		p := escpos.NewPaper(42, escpos.CodePages[c.page])
		p.Line(escpos.Style{}, c.text)
		if got, err := escpostest.Read(p.End(true), 42); err != nil || len(got) != 1 || got[0].Text() != c.want {
			t.Errorf("%q in %s printed %q, %v, want %q", c.text, c.page, got, err, c.want)
		}
	}
}

func TestTheStandInRefusesWhatNoPrinterShouldGet(t *testing.T) {
	const start, cut = "\x1b@\x1bt\x00", "\x1dVB\x00"
	if got, err := escpostest.Read([]byte(start+"Hi\n"+cut), 32); err != nil || got[0].Text() != "Hi" {
		t.Fatalf("got %q, %v", got, err)
	}
	for _, data := range []string{
		"Hi\n" + cut, start + "\x1bp\x00\x19\xfa" + cut, start + "Hi\x07\n" + cut, start + "\x1bt\x63" + cut, start + "Hi\n", start + "\x1d!",
		start + "\x1d!\x10seventeen letters\n" + cut,
	} {
		if _, err := escpostest.Read([]byte(data), 32); err == nil {
			t.Errorf("%q was accepted", data)
		}
	}
}

// FuzzRow holds that any text makes one ticket of known commands, with no line too wide.
func FuzzRow(f *testing.F) {
	f.Add("2 ", "Supercalifragilisticexpialidocious with \x1dV\x00 onions", "1234567890123456789012345.00", uint8(7))
	f.Add("a lead that is far too long for the paper", "", "\n", uint8(1))
	f.Fuzz(func(t *testing.T, lead, text, figure string, size uint8) {
		for _, page := range escpos.CodePages {
			p := escpos.NewPaper(24, page)
			p.Row(escpos.Style{Width: int(size % 9), Bold: true}, lead, text, figure)
			if got, err := escpostest.Read(p.End(false), 24); err != nil || len(got) != 1 {
				t.Fatalf("got %q, %v", got, err)
			}
		}
	})
}
