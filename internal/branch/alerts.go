package branch

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Alerts says when a manager is texted. With no Numbers, nobody is.
type Alerts struct {
	// Numbers are the managers' mobile numbers, in E.164 form.
	Numbers []string `json:"numbers,omitempty"`
	// TicketMinutes is how long a ticket may go unseen and unprinted. Zero is the default: see TicketWait.
	TicketMinutes int `json:"ticket_minutes,omitempty"`
	// TaskMinutes is how long an item may wait in "Needs you". Zero is the default: see TaskWait.
	TaskMinutes int `json:"task_minutes,omitempty"`
}

const (
	defaultTicketMinutes = 3
	defaultTaskMinutes   = 5
	maxAlertMinutes      = 120
	maxAlertNumbers      = 5
)

// TicketWait is how long a ticket may go unseen and unprinted.
func (a Alerts) TicketWait() time.Duration {
	return time.Duration(cmp.Or(a.TicketMinutes, defaultTicketMinutes)) * time.Minute
}

// TaskWait is how long an item may wait in "Needs you".
func (a Alerts) TaskWait() time.Duration {
	return time.Duration(cmp.Or(a.TaskMinutes, defaultTaskMinutes)) * time.Minute
}

func (a Alerts) validate() error {
	if len(a.Numbers) > maxAlertNumbers {
		return fmt.Errorf("%d managers' numbers to text are more than %d", len(a.Numbers), maxAlertNumbers)
	}
	for i, number := range a.Numbers {
		if !validNumber.MatchString(number) {
			return fmt.Errorf("the manager's number %.40q is not in E.164 form, like +13125550100", number)
		}
		if slices.Contains(a.Numbers[:i], number) {
			return fmt.Errorf("the manager's number %s is listed twice", number)
		}
	}
	for _, minutes := range []int{a.TicketMinutes, a.TaskMinutes} {
		if minutes < 0 || minutes > maxAlertMinutes {
			return fmt.Errorf("%d minutes before a manager is texted is outside 1 to %d", minutes, maxAlertMinutes)
		}
	}
	return nil
}
