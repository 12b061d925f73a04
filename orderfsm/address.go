package orderfsm

import (
	"voiced/menu"
	"voiced/order"
)

// deliver applies an intent that asks for a delivery, or says where to.
func (st *step) deliver(plan *order.Plan, intent order.Intent) {
	if !st.Terms.Delivers {
		st.refuse(order.Refusal{Reason: order.RefusedNoDelivery})
		return
	}
	plan.Way = order.WayDelivery
	switch was := st.Plan; intent.Kind {
	case order.IntentOtherAddress:
		forgetAddress(plan)
	case order.IntentSameAddress:
		switch saved := st.in.Saved; {
		case saved != nil:
			plan.Street, plan.Postcode, plan.Lacks, plan.Checked, plan.SavedAddress = saved.Street, saved.Postcode, "", true, true
		case !plan.Checked:
			st.refuse(order.Refusal{Reason: order.RefusedNoAddress})
		}
	case order.IntentAddress, order.IntentPostcode:
		switch {
		case plan.SavedAddress: // to keep half of it would be to read that half out
			forgetAddress(plan)
		case st.before.Asked.Kind == order.AskAddressRight && plan.Street.IsZero() && plan.Postcode.IsZero(): // a no with its correction
			plan.Street, plan.Postcode = was.Street, was.Postcode
		case (plan.Checked || st.before.Asked.Kind == order.AskPickup) && !st.said(order.IntentPostcode): // it may be across town
			plan.Postcode = order.Private{}
		}
		plan.Checked = false
		if intent.Kind == order.IntentPostcode {
			plan.Postcode = intent.Words
		} else if plan.Street, plan.Lacks = intent.Words, intent.Lacks; plan.Lacks == was.Lacks {
			plan.Lacks = "" // asked for once already: the read-back will show what there is
		}
	}
}

func forgetAddress(plan *order.Plan) {
	plan.Street, plan.Postcode, plan.Lacks, plan.Checked, plan.SavedAddress = order.Private{}, order.Private{}, "", false, false
}

// Shortfall is how much more food a delivery needs to reach its zone's minimum.
func (m *Machine) Shortfall(s State) menu.Money {
	if !s.Plan.Delivery() || !s.Terms.Delivers || s.Terms.Zone == nil {
		return 0
	}
	return max(0, s.Terms.Zone.Minimum-order.Total(m.menu, s.Cart.Lines()))
}

// explainPickup says why pickup is on offer in place of a delivery.
func (st *step) explainPickup() {
	switch {
	case !st.Plan.Delivery():
	case !st.Terms.Delivers:
		st.refuse(order.Refusal{Reason: order.RefusedNoDelivery})
	case st.Terms.Zone == nil:
		st.refuse(order.Refusal{Reason: order.RefusedZone})
	default:
		st.refuse(order.Refusal{Reason: order.RefusedMinimum})
	}
}
