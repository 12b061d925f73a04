package rulebook

import "voiced/internal/branch"

// Pace is how the wait follows the kitchen's load.
var Pace = &Form{
	About: About{ID: "pace", Title: "The wait when you are busy", Intro: "Callers hear the usual wait, and more for the orders that are being made. Leave these empty for a fixed wait."},
	fields: fields[branch.Branch]{
		number(Field{Name: "pace-orders", Label: "For every this many orders"}, 1, 100, func(b *branch.Branch) *int { return &b.Pace.Orders }),
		number(Field{Name: "pace-minutes", Label: "Add this many minutes"}, 1, 60, func(b *branch.Branch) *int { return &b.Pace.Minutes }),
		number(Field{Name: "longest-wait", Label: "Longest wait, in minutes", Placeholder: "90"}, 1, int(branch.LongestWait.Minutes()),
			func(b *branch.Branch) *int { return &b.Pace.MaxMinutes }),
	},
}

// Paper moves orders along by the clock.
var Paper = &Form{
	About: About{ID: "paper", Title: "Working from paper or Square", Intro: "If nobody taps the kitchen board, orders can move along by the clock."},
	fields: fields[branch.Branch]{
		number(Field{Name: "start-minutes", Label: "Started, in minutes after it is sent", Placeholder: "When staff say so", Hint: "A caller can change an order until it is started."}, 1, 60,
			func(b *branch.Branch) *int { return &b.Paper.StartMinutes }),
		number(Field{Name: "close-minutes", Label: "Closed, in minutes after it is due", Placeholder: "30"}, 1, 240,
			func(b *branch.Branch) *int { return &b.Paper.CloseMinutes }),
	},
}

// Alerts says when a manager is texted.
var Alerts = &Form{
	About: About{ID: "alerts", Title: "Texts to a manager", Intro: "For a ticket that nobody has seen or printed, or something that waits in Needs you. It takes an SMS receiver."},
	fields: fields[branch.Branch]{
		bound(Field{Name: "alert-numbers", Label: "Managers' mobile numbers", Placeholder: "Nobody is texted", Hint: "Up to five, with commas between them."}, Lines,
			func(b *branch.Branch) *[]string { return &b.Alerts.Numbers }, commas, func(l Locale, text string) ([]string, error) { return l.ReadNumbers(split(text)) }),
		number(Field{Name: "alert-ticket-minutes", Label: "Minutes a ticket may go unseen", Placeholder: "3"}, 1, 120,
			func(b *branch.Branch) *int { return &b.Alerts.TicketMinutes }),
		number(Field{Name: "alert-task-minutes", Label: "Minutes something may wait in Needs you", Placeholder: "5"}, 1, 120,
			func(b *branch.Branch) *int { return &b.Alerts.TaskMinutes }),
	},
}
