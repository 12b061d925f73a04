// Package replay runs a call's recorded inputs through the state machine again,
// with no model, clock or vendor, and compares the events with those stored.
package replay

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"voiced/menu"
	"voiced/order"
	"voiced/orderfsm"
)

// Menus finds the version of a menu that a call used.
type Menus interface {
	Menu(ctx context.Context, version string) (*menu.Menu, error)
}

// Checker checks calls, one at a time.
type Checker struct {
	menus    Menus
	machines map[string]*orderfsm.Machine
}

// maxMachines bounds the memory of a run over many menus.
const maxMachines = 256

// New returns a checker.
func New(menus Menus) *Checker { return &Checker{menus, map[string]*orderfsm.Machine{}} }

// DifferenceError is the first step at which a call does not replay.
type DifferenceError struct {
	CallID           string
	Seq              int
	Stored, Replayed []byte
}

func (d *DifferenceError) Error() string {
	return fmt.Sprintf("call %s differs at step %d\n  stored:   %s\n  replayed: %s", d.CallID, d.Seq, d.Stored, d.Replayed)
}

// Check returns a *DifferenceError if the call's steps do not give its events. It
// also counts the steps that another version of the machine decided: their
// events are taken as stored, and the steps after them are checked as usual.
func (c *Checker) Check(ctx context.Context, records []order.Record) (older int, err error) {
	var state orderfsm.State
	for i, r := range records {
		if r.Seq != i+1 {
			return older, &DifferenceError{r.CallID, i + 1, []byte("no such step"), []byte("nothing")}
		}
		if r.MachineVersion > orderfsm.Version {
			return older, fmt.Errorf("call %s, step %d, was decided by a newer voiced (machine version %d)", r.CallID, r.Seq, r.MachineVersion)
		}
		if r.MachineVersion < orderfsm.Version {
			older++
		} else if err := c.compare(ctx, state, r); err != nil {
			return older, err
		}
		for _, e := range r.Events {
			state = state.Apply(e)
		}
	}
	return older, nil
}

func (c *Checker) compare(ctx context.Context, state orderfsm.State, r order.Record) error {
	machine, err := c.machine(ctx, r.MenuVersion)
	if err != nil {
		return fmt.Errorf("call %s, step %d: %w", r.CallID, r.Seq, err)
	}
	_, events, _ := machine.Step(state, r.Input)
	if stored, replayed := encode(r.Events), encode(events); !bytes.Equal(stored, replayed) {
		return &DifferenceError{r.CallID, r.Seq, stored, replayed}
	}
	return nil
}

func (c *Checker) machine(ctx context.Context, version string) (*orderfsm.Machine, error) {
	if machine := c.machines[version]; machine != nil {
		return machine, nil
	}
	m, err := c.menus.Menu(ctx, version)
	if err != nil {
		return nil, err
	}
	if len(c.machines) == maxMachines {
		clear(c.machines)
	}
	c.machines[version] = orderfsm.New(m)
	return c.machines[version], nil
}

// encode writes what the log keeps of a value, which leaves out private text.
func encode(value any) []byte {
	data, _ := json.Marshal(value) // plain data cannot fail
	return data
}
