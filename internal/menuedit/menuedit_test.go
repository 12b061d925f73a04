package menuedit

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/invopop/jsonschema"

	"voiced/menu"
)

const full = `{"name": "Kiosk", "currency": "EUR", "country": "IE", "pronunciation": "key-osk", "notes": true, "additions": "charge", "addition_price": 1,
 "modifier_groups": [
  {"id": "a/b", "name": "sauce", "min": 1, "max": 2, "default": "hot", "halves": true, "options": [
    {"id": "hot", "name": "hot", "aliases": ["red"], "price": 0, "extra_price": "1", "half_price": "0.20", "allergens": [], "modifier_groups": ["pot"]}]},
  {"id": "pot", "options": [{"id": "tub", "name": "tub"}]}],
 "items": [
  {"sku": "WRAP", "name": "wrap", "aliases": ["roll"], "category": "mains", "base_price": 6.5, "description": "Warm.", "allergens": ["gluten"],
   "tags": ["vegan"], "modifier_groups": ["a/b"], "includes": ["hot"], "combo": "TEA"},
  {"sku": "TEA", "name": "tea", "base_price": "2"}],
 "facts": [{"topic": "parking", "text": "None."}]}`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open() *File { return must(Open(must(menu.Parse([]byte(full))))) }

func fieldsOf(s *jsonschema.Schema, path string) (names []string) {
	if s.Items != nil {
		return fieldsOf(s.Items, path)
	}
	if s.Properties != nil {
		for name, field := range s.Properties.FromOldest() {
			names = append(append(names, path+name), fieldsOf(field, path+name+".")...)
		}
	}
	return names
}

func TestFileHasEveryFieldOfTheFormat(t *testing.T) {
	var format jsonschema.Schema
	if err := json.Unmarshal(must(menu.Schema()), &format); err != nil {
		t.Fatal(err)
	}
	format.Properties.Delete("$schema")
	got, want := fieldsOf((&jsonschema.Reflector{DoNotReference: true}).Reflect(File{}), ""), fieldsOf(&format, "")
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the editor has %q, and the format %q: give a new field a place in File, in Diff and in its form", got, want)
	}
	if must(open().Build()).Version() != must(menu.Parse([]byte(full))).Version() {
		t.Error("opening and building changed the menu")
	}
}

// eachLeaf visits every string, number and flag.
func eachLeaf(v reflect.Value, path string, visit func(reflect.Value, string)) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			eachLeaf(v.Elem(), path, visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			eachLeaf(v.Index(i), fmt.Sprint(path, i), visit)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			eachLeaf(value, path+"."+field.Name, visit)
		}
	default:
		visit(v, path)
	}
}

func TestDiffSeesEveryField(t *testing.T) {
	before, after := open(), open()
	if got := Diff(before, after); len(got) != 0 {
		t.Fatal(got)
	}
	eachLeaf(reflect.ValueOf(after), "", func(v reflect.Value, path string) {
		old := reflect.ValueOf(v.Interface())
		switch v.Kind() {
		case reflect.String:
			v.SetString("other")
		case reflect.Int:
			v.SetInt(9)
		default:
			v.SetBool(!v.Bool())
		}
		if len(Diff(before, after)) == 0 {
			t.Errorf("a change of %s does not show", path)
		}
		v.Set(old)
	})

	after.Items[1].Allergens = &[]string{}
	after.Facts = nil
	slices.Reverse(after.Items)
	const want = "[{changed item tea [{Allergens not known none}]} {removed fact parking [{Answer None. }]} {changed menu the order of its entries []}]"
	if got := fmt.Sprint(Diff(before, after)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestIDs(t *testing.T) {
	f := open()
	got := []string{f.NewSKU("Tea"), f.NewSKU("Chef's Crème brûlée!"), f.NewSKU("餃子"), f.NewGroupID("Pot"), f.NewOptionID("tub"), (*f.Aliases("a/b/hot"))[0]}
	if want := []string{"TEA_2", "CHEFS_CREME_BRULEE", "ITEM", "pot_2", "tub_2", "red"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
