package main

// The flags here have the names of the rulebook's fields, by which givenFlags finds them.

// ruleFlags are those of "branch set".
type ruleFlags struct {
	LastOrders         *string `env:"VOICED_SET_LAST_ORDERS" placeholder:"MINUTES" help:"How long before each closing the last order is taken."`
	LaterDays          *string `env:"VOICED_SET_LATER_DAYS" placeholder:"N" help:"How many days ahead an order may be for: 1 is until the end of tomorrow, and 0 takes none for later."`
	TaxIncluded        *bool   `env:"VOICED_SET_TAX_INCLUDED" negatable:"" help:"Prices and fees already include the taxes."`
	PayOver            *string `env:"VOICED_SET_PAY_OVER" placeholder:"50.00" help:"The total above which an order is paid first, by a texted link."`
	PayMinutes         *string `env:"VOICED_SET_PAY_MINUTES" placeholder:"N" help:"How long a caller has to pay. By default, 15."`
	PayAlways          *bool   `env:"VOICED_SET_PAY_ALWAYS" negatable:"" help:"Have every order paid by link."`
	Answer             *string `env:"VOICED_SET_ANSWER" placeholder:"WHEN" help:"When the agent answers: always, missed (only when staff do not) or never."`
	RingSeconds        *string `env:"VOICED_SET_RING_SECONDS" placeholder:"N" help:"How long the staff number rings first, with --answer missed. By default, 15."`
	NeedsKitchen       *bool   `env:"VOICED_SET_NEEDS_KITCHEN" negatable:"" help:"Send calls to the staff while no kitchen screen or receiver is working."`
	Greeting           *string `env:"VOICED_SET_GREETING" placeholder:"TEXT" help:"Replaces the agent's first sentence."`
	MaxOpen            *string `env:"VOICED_SET_MAX_OPEN" placeholder:"N" help:"How many unfinished orders one number may have."`
	PaceOrders         *string `env:"VOICED_SET_PACE_ORDERS" placeholder:"N" help:"Every so many orders being made lengthen the wait."`
	PaceMinutes        *string `env:"VOICED_SET_PACE_MINUTES" placeholder:"N" help:"By how much they lengthen it."`
	LongestWait        *string `env:"VOICED_SET_LONGEST_WAIT" placeholder:"MINUTES" help:"The longest that they make it. By default, 90."`
	StartMinutes       *string `env:"VOICED_SET_START_MINUTES" placeholder:"N" help:"For a kitchen with no screen: how long after it is sent an order counts as started."`
	CloseMinutes       *string `env:"VOICED_SET_CLOSE_MINUTES" placeholder:"N" help:"How long after its due time such an order closes. By default, 30."`
	AlertNumbers       *string `env:"VOICED_SET_ALERT_NUMBERS" placeholder:"+1…,+1…" help:"The managers' mobile numbers to text."`
	AlertTicketMinutes *string `env:"VOICED_SET_ALERT_TICKET_MINUTES" placeholder:"N" help:"How long a ticket may go unseen before they are texted. By default, 3."`
	AlertTaskMinutes   *string `env:"VOICED_SET_ALERT_TASK_MINUTES" placeholder:"N" help:"Likewise for something in \"Needs you\". By default, 5."`
}

type scopeFlags struct {
	Category []string `env:"VOICED_RULE_CATEGORY" sep:"none" placeholder:"NAME" help:"A category of the menu that it covers. Repeat it for each."`
	Item     []string `env:"VOICED_RULE_ITEM" sep:"none" placeholder:"NAME" help:"An item that it covers, by name or SKU. Repeat it for each."`
}

type holidayAddCmd struct {
	Name    *string `env:"VOICED_RULE_NAME" placeholder:"TEXT" help:"Its name, which callers hear."`
	Date    *string `env:"VOICED_RULE_DATE" placeholder:"DATE" help:"Its day, such as 2026-12-25 or \"Dec 25\"."`
	Through *string `env:"VOICED_RULE_THROUGH" placeholder:"DATE" help:"Its last day."`
	Yearly  *bool   `env:"VOICED_RULE_YEARLY" help:"It is on the same dates every year."`
	Hours   *string `env:"VOICED_RULE_HOURS" placeholder:"TIMES" help:"Its opening times, such as 11am-4pm. With none, the branch is closed."`
	ruleAdder
}

type mealtimeAddCmd struct {
	Name  *string `env:"VOICED_RULE_NAME" placeholder:"TEXT" help:"Its name, which callers hear."`
	Hours *string `env:"VOICED_RULE_HOURS" placeholder:"HOURS" help:"When it holds, such as \"mon-fri 3pm-6pm\"."`
	scopeFlags
	ruleAdder
}

type zoneAddCmd struct {
	Postcodes *string `env:"VOICED_RULE_POSTCODES" placeholder:"CODE,CODE" help:"Its postcodes: whole, or a start such as SW1 or 606*."`
	Fee       *string `env:"VOICED_RULE_FEE" placeholder:"3.50" help:"The delivery fee."`
	Minimum   *string `env:"VOICED_RULE_MINIMUM" placeholder:"15.00" help:"The least that the food must come to."`
	Minutes   *string `env:"VOICED_RULE_MINUTES" placeholder:"N" help:"How long the journey takes. By default, 20."`
	ruleAdder
}

type taxAddCmd struct {
	Name   *string `env:"VOICED_RULE_NAME" placeholder:"TEXT" help:"Its name, which callers hear."`
	Rate   *string `env:"VOICED_RULE_RATE" placeholder:"8.875%" help:"Its rate."`
	OnFees *bool   `env:"VOICED_RULE_ON_FEES" help:"Charge it on delivery and other fees too."`
	Except *bool   `env:"VOICED_RULE_EXCEPT" help:"Tax everything but the categories and items."`
	scopeFlags
	ruleAdder
}

type feeAddCmd struct {
	Name   *string `env:"VOICED_RULE_NAME" placeholder:"TEXT" help:"Its name, which callers hear."`
	Amount *string `env:"VOICED_RULE_AMOUNT" placeholder:"0.25|3%" help:"An amount, or a percentage of the food."`
	For    *string `env:"VOICED_RULE_FOR" placeholder:"KIND" help:"pickup, delivery or both."`
	ruleAdder
}

type promotionAddCmd struct {
	Name    *string `env:"VOICED_RULE_NAME" placeholder:"TEXT" help:"Its name, which callers hear."`
	Off     *string `env:"VOICED_RULE_OFF" placeholder:"20%|2.00" help:"What comes off each item that it covers, or with none off the order."`
	Price   *string `env:"VOICED_RULE_PRICE" placeholder:"5.00" help:"Instead, a special price for each such item."`
	Hours   *string `env:"VOICED_RULE_HOURS" placeholder:"HOURS" help:"When it holds, such as \"mon-fri 3pm-6pm\"."`
	Minimum *string `env:"VOICED_RULE_MINIMUM" placeholder:"15.00" help:"The least that the food must come to."`
	For     *string `env:"VOICED_RULE_FOR" placeholder:"KIND" help:"pickup, delivery or both."`
	From    *string `env:"VOICED_RULE_FROM" placeholder:"DATE" help:"Its first day."`
	Through *string `env:"VOICED_RULE_THROUGH" placeholder:"DATE" help:"Its last day."`
	scopeFlags
	ruleAdder
}

type upsellAddCmd struct {
	Offer *string `env:"VOICED_RULE_OFFER" placeholder:"ITEM" help:"The item to offer, to an order that has one of the categories and items, or with none to any."`
	scopeFlags
	ruleAdder
}
