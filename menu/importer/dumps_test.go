package importer_test

import (
	"slices"
	"testing"

	"voiced/menu/importer"
)

// dumps are files that a database, a web shop or a script wrote.
var dumps = []fileCase{
	{name: "cells in apostrophes", file: "'name','note','price'\r\n'Chef''s Pho','','9.50'\r\n'Mom\\'s Pie, Hot','','4'\r\n'Bo's Dal','12\" wide','3'\r\n",
		want: "USD chefs-pho=Chef's Pho 9.50; moms-pie-hot=Mom's Pie, Hot 4.00; bos-dal=Bo's Dal 3.00"},
	{name: "only text in apostrophes", file: "name;price\n'Pho; Hot';9\n'Tea';2", want: "USD pho-hot=Pho; Hot 9.00; tea=Tea 2.00"},
	{name: "apostrophes that quote nothing", file: "name,price\n'Nduja Chef's Pie,9\n'Shroom Fryin' Pan,8", want: "USD nduja-chefs-pie='Nduja Chef's Pie 9.00; shroom-fryin-pan='Shroom Fryin' Pan 8.00"},
	{name: "cents under a plain heading", file: "name,price\nPho,950\nTea,200\nMint,50", want: "USD pho=Pho 950.00; tea=Tea 200.00; mint=Mint 50.00", says: `row 2: "Pho" is read as 950 whole USD`},
	{name: "qualified headings", file: "item_id,item_name,item_cat,item_size,item_price\n1,Tea,Hot,Small,2\n2,Tea,Hot,Large,3\n3,Bun,NULL,N/A,1",
		want: "USD tea=Tea [Hot] 2.00 {size 1-1: Small+0 Large+100}; bun=Bun 1.00"},
	{name: "camel case", file: "FoodID|FoodName|FoodType|UnitPrice\nF001|Pho|Soup|9", want: "USD pho=Pho [Soup] 9.00"},
	{name: "two languages", file: "name_fr,name_en,price\nSoupe,Soup,4", want: "USD soup=Soup 4.00"},
	{name: "a category's key", file: "name,category,price,is_deleted\nPho,3,9,0\nPie,3,4,1", want: "USD pho=Pho 9.00", says: "is_deleted is 1"},
	{name: "cents", file: "title,price_cents\nPho,950\nTea,75", want: "USD pho=Pho 9.50; tea=Tea 0.75"},
	{name: "yen have no cents", file: "title,price_cents,currency\nRamen,900,JPY", want: "JPY ramen=Ramen 900"},
	{name: "a dinar has a thousand", file: "title,price_minor,currency\nTea,950,KWD", want: "KWD tea=Tea 0.950"},
	{name: "dollars and cents", file: "Item,Price in dollars and cents\nPho,9.00\nTea,2.50", want: "USD pho=Pho 9.00; tea=Tea 2.50"},
	{name: "cents that are not", file: "title,price_cents\nPho,9.00\nTea,2.50", says: "not a whole number of cents"},
	{name: "cents in one section", file: "name,price_cents\nPho,950\nname,price\nTea,3", want: "USD pho=Pho 9.50; tea=Tea 3.00"},
	{name: "cents beside dollars", file: "title,price_cents,price,price_text\nPho,950,9.5,$9.50", want: "USD pho=Pho 9.50"},
	{name: "float noise", file: "Item,Price\nPho,12.989999771\nTea,8.950000000000001", want: "USD pho=Pho 12.99; tea=Tea 8.95"},
	{name: "a sale", file: "Name,Sale price,Regular price\nPho,8,9", want: "USD pho=Pho 9.00", says: `"Sale price" has "8", and is not used`},
	{name: "only a sale price", file: "Name,Cost price,Sale price\nPho,3,9", want: "USD pho=Pho 9.00"},
	{name: "a shop's variants", file: "Handle,Title,Type,Option1 Value,Variant Price\npie,Pie,Pies,Small,4\npie,,,Large,6\nbun,Bun,Buns,Default Title,1\ntart,Tart,Pies,Default Title,2",
		want: "USD pie=Pie [Pies] 4.00 {size 1-1: Small+0 Large+200}; bun=Bun [Buns] 1.00; tart=Tart [Pies] 2.00"},
	{name: "unknown heading and descriptions", file: "Offering,Spice,Description,Price\nPho,Mild,Broth,9\nLaksa,Mild,Curry soup,8", want: "USD pho=Pho [Offering] 9.00; laksa=Laksa [Offering] 8.00"},
	{name: "names after the prices", file: "price,entry,description\n9,Pho,Broth", want: "USD pho=Pho 9.00", says: `taken from the column "entry"`},
	{name: "a place is no name", file: "store_location,unit_price,product_type,product_detail\nPier,3,Buns,Iced Bun", want: "USD iced-bun=Iced Bun [Buns] 3.00"},
	{name: "the restaurant's name", file: "name,fare,price\nJo's,Pho,1\nJo's,Pie,1\nJo's,Tea,1\nJo's,Bun,1\nJo's,Dal,1", want: "USD pho=Pho 1.00; pie=Pie 1.00; tea=Tea 1.00; bun=Bun 1.00; dal=Dal 1.00"},
	{name: "two restaurants", file: "Restaurant,Item,Price\nJo's,Pho,9\nAl's,Pie,4", want: "USD pho=Pho 9.00; pie=Pie 4.00", says: "row 3: the file has items of both"},
	{name: "only ids", file: "kind_id,slug,price\n1,ham_s,9", says: "--name-column"},
	{name: "a log of sales", file: "order,quantity,item,price\n1,2,Pho,18\n1,1,Pho,9\n2,1,Pho,10\n3,1,Pho,9", want: "USD pho=Pho 9.00; pho-2=Pho 10.00", says: "the total for 2"},
	{name: "a total with no single", file: "quantity,item,price\n2,Pho,18\n1,Pho,9\n3,Pie,12", want: "USD pho=Pho 9.00", says: "the total for 3"},
	{name: "two columns, and no word for prices", file: "Dish,Margin\nPho,$9", want: "USD pho=Pho 9.00", says: "no heading names the prices"},
	{name: "a bill's amounts", file: "Item,Qty,Amount\nPho,2,18", says: "--price-column"},
	{name: "no header, with ids", file: "1,Pho,Main,350,9.50\n2,Laksa,Main,400,8.00", want: "USD pho=Pho 9.50; laksa=Laksa 8.00", says: "taken from column 5"},
	{name: "no header, two prices", file: "Pho,3.10,9.50\nLaksa,2.75,8.00", says: "no header"},
	{name: "prices by their signs", file: "Dish,To go,Kcal\nPho,$9,400", want: "USD pho=Pho 9.00"},
	{name: "rows before the first sizes", file: "Starters,,\nRoll,,3\nSoup,Pt.,Qt.\nMiso,2,4", want: "USD roll=Roll [Starters] 3.00; miso=Miso [Soup] 2.00 {size 1-1: Pint+0 Quart+200}"},
	{name: "sizes under any heading", file: "ITEMNAME,ITEMCATEGORY,Serving,Price\nGumbo,Soups,Cup,6\nGumbo,Soups,Bowl,9", want: "USD gumbo=Gumbo [Soups] 6.00 {size 1-1: Cup+0 Bowl+300}"},
	{name: "a weight is no size", file: "Item,Serving,Price\nTea (S),200 ml,1\nTea (R),300 ml,2", want: "USD tea=Tea 1.00 {size 1-1: Small+0 Regular+100}"},
	{name: "variants in columns", file: "Name,Variant 1 - Name,Variant 1 - Price,Variant 2 - Name,Variant 2 - Price\nTea,Small,2,Large,3\nBun,Regular,1,,",
		want: "USD tea=Tea 2.00 {size 1-1: Small+0 Large+100}; bun=Bun 1.00"},
	{name: "a second price", file: "item,price,price2\nPie,9,13", says: "--price-column"},
	{name: "a size at zero", file: "Item,Small,Medium,Large\nChai,0,4,5", want: "USD chai=Chai 4.00 {size 1-1: Medium+0 Large+100}"},
	{name: "a highlight with less said", file: "Section,Item,Description,Price\nPicked for you,Wings,,9\nWings,Wings,Hot,9\nKids,Wings,,5",
		want: "USD wings-wings=Wings [Wings] 9.00; wings-kids=Wings Kids [Kids] 5.00 (Wings)"},
	{name: "rupiah", file: "nama_menu,harga\nSoto,Rp 25.000", want: "IDR soto=Soto 25000.00"},
	{name: "lines in quotes", file: "\"name,price\"\n\n\"\"\"Pie, hot\"\",3.5\"\n\"Tea,\"", want: "USD pie-hot=Pie, hot 3.50", says: "row 4"},
	{name: "sizes are no names", file: "Brew,Prep,Price\nDrip,Short,2\nDrip,Tall,3", want: "USD drip=Drip [Brew] 2.00 {size 1-1: Short+0 Tall+100}"},
	{name: "rand", file: "Item,Price\nBobotie,R 95.00", want: "ZAR bobotie=Bobotie 95.00"},
	{name: "R for regular", file: "Item,R,L\nTea,2,3", want: "USD tea=Tea 2.00 {size 1-1: Regular+0 Large+100}"},
	{name: "a currency beside sizes", file: "Item,Small (GH₵),Large (GH₵)\nWaakye,25,40", want: "GHS waakye=Waakye 25.00 {size 1-1: Small+0 Large+1500}"},
	{name: "the word price in a row", file: "Item,Price\nCrab,Price varies\nPho,Price: $9", want: "USD pho=Pho 9.00", says: `"Crab" is left out`},
	{name: "names as slugs", file: "item,description,price\nonion_rings,Crisp and hot,4", want: "USD onion-rings=onion rings 4.00"},
	{name: "flavours", file: "Product,Flavor,Price,Status\nBun,Lemon,3,\nBun,Plum,3,Active\nBun,Fig,3,Inactive", want: "USD bun=Bun 3.00 {kind 1-1: Lemon+0 Plum+0}", says: "Status is Inactive"},
	{name: "a title that says price", file: "Price list,Spring\nTel,5550100\nDish,Course,Price\nPho,Soup,9", want: "USD pho=Pho [Soup] 9.00"},
	{name: "a header for each section", file: "Burgers\nName,size_small_price,size_large_price\nPlain,6,8\nSides\nName,Price\nSlaw,3",
		want: "USD plain=Plain [Burgers] 6.00 {size 1-1: small+0 large+200}; slaw=Slaw [Sides] 3.00"},

	{name: "ticks", file: "Dish,Price,Gluten,contains_egg,Tree Nuts,Nut Free\nA,1,x,X,,\nB,1,,,,x\nC,1,,,may contain,\nD,1,x,?,,",
		want: "USD a=A 1.00 <egg, gluten>; b=B 1.00; c=C 1.00 <tree nuts>; d=D 1.00", says: `row 5: "?" under egg`},
	{name: "checks and crosses", file: "Dish,Price,Milk,Soya,Fish\nA,1,✓,✗,✗\nB,1,✗,✗,✗\nC,1,x,,✓", want: "USD a=A 1.00 <milk>; b=B 1.00; c=C 1.00"},
	{name: "a full chart", file: "Dish,Price,Milk,Egg,Fish,Shellfish,Nuts,Peanuts,Wheat,Soy\nA,1,0,0,0,0,0,0,0,0\nB,1,0,0,1,0,0,0,0,0\nC,1,0,0,0,0,0,0,0,",
		want: "USD a=A 1.00 <>; b=B 1.00 <fish>; c=C 1.00"},
	{name: "ticks and a list", file: "Dish,Price,Allergens,Milk\nA,1,egg,TRUE\nB,1,none,TRUE\nC,1,ask,TRUE", want: "USD a=A 1.00 <egg, milk>; b=B 1.00 <milk>; c=C 1.00"},
	{name: "a chart that names its nuts", file: "Dish,Price,Milk,Nuts\nA,1,✓,almond\nB,1,✓,", want: "USD a=A 1.00; b=B 1.00 <milk>", says: `"almond" under nuts`},
	{name: "a chart with a remark", file: "Dish,Price,Milk,Egg (in the glaze),Nut free\nA,1,✓,✓,\nB,1,✓,no,✓", want: "USD a=A 1.00; b=B 1.00 <milk>", says: "under egg"},
	{name: "kinds of milk", file: "Dish,Price,Allergens,Milk\nA,1,soy,Soy\nB,1,,Oat", want: "USD a=A 1.00 <soy>; b=B 1.00"},
	{name: "a recipe is no chart", file: "Dish,Price,Eggs\nA,1,1\nB,1,3", want: "USD a=A 1.00; b=B 1.00"},
}

func TestTicksUnderDiets(t *testing.T) {
	items := must(t, "Dish,Price,is_vegan,Gluten Free (GF)\nDal,5,Y,Y\nNaan,2,N,", importer.Options{}).Menu.Items
	if !slices.Equal(items[0].Tags, []string{"vegan", "gluten-free"}) || len(items[1].Tags) > 0 || items[0].Allergens != nil {
		t.Errorf("got %q, %q and the allergens %q", items[0].Tags, items[1].Tags, items[0].Allergens)
	}
}

func TestADietIsNotPromisedOnADoubtfulMark(t *testing.T) {
	for _, column := range []string{"Gluten Free\nA,1,❌", "Gluten Free\nA,1,✗", "Gluten Free\nA,1,Yes if asked", "Vegan\nA,1,✓*", "Vegan (on request)\nA,1,Y"} {
		if tags := must(t, "Dish,Price,"+column, importer.Options{}).Menu.Items[0].Tags; len(tags) > 0 {
			t.Errorf("%q gives the tags %q", column, tags)
		}
	}
}

func TestHighPricesThatAreClearlyMeantGetNoWarning(t *testing.T) {
	for _, rows := range []string{"Tray,$120\nHog,$400", "Tray,120.00\nHog,400.00", "Tray,120\nPho,9\nTea,2"} {
		if got := must(t, "Item,Price\n"+rows, importer.Options{Currency: "USD"}).Warnings; len(got) > 0 {
			t.Errorf("%q: %q", rows, got)
		}
	}
	if got := must(t, "Item,Price\nDal,240", importer.Options{Currency: "INR"}).Warnings; len(got) > 0 {
		t.Errorf("in rupees: %q", got)
	}
}
