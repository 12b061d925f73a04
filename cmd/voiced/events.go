package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"voiced/internal/changes"
	"voiced/internal/store"
)

type eventsCmd struct {
	Follow  bool   `xor:"verb" env:"VOICED_EVENTS_FOLLOW" help:"Print events as they commit, one JSON object a line, from where the slot stopped."`
	Publish bool   `xor:"verb" env:"VOICED_EVENTS_PUBLISH" help:"Only create the publication, for Debezium and the like."`
	Drop    bool   `xor:"verb" env:"VOICED_EVENTS_DROP" help:"Remove the slot, and free the disk that it holds."`
	Slot    string `default:"voiced_events" env:"VOICED_EVENTS_SLOT" placeholder:"NAME" help:"The replication slot that remembers this reader's place (${default})."`
	databaseFlags
}

func (c *eventsCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error {
		db, config := s.Changes()
		switch {
		case c.Publish:
			return changes.Publish(ctx, db)
		case c.Drop:
			return changes.Drop(ctx, db, c.Slot)
		case !c.Follow:
			return listSlots(ctx, db)
		}
		if err := changes.Subscribe(ctx, db, c.Slot); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "Following the slot %s. It keeps unread events on PostgreSQL's disk until `voiced events --drop`.\n", c.Slot)
		return changes.Follow(ctx, config, c.Slot, printTransaction)
	})
}

func printTransaction(rows []changes.Change) error {
	var lines bytes.Buffer
	for _, row := range rows {
		if err := json.NewEncoder(&lines).Encode(row); err != nil {
			return err
		}
	}
	_, err := lines.WriteTo(os.Stdout)
	return err
}

func listSlots(ctx context.Context, db changes.Database) error {
	slots, err := changes.Slots(ctx, db)
	if err == nil && len(slots) == 0 {
		fmt.Println("Nothing reads the events. Start with --follow, or with --publish for Debezium.")
	}
	for _, slot := range slots {
		state := "idle"
		if slot.Lost {
			state = "lost: it fell too far behind, and must be dropped"
		} else if slot.Active {
			state = "being read"
		}
		fmt.Printf("%s\t%.1f MB held\t%s\n", slot.Name, float64(slot.Held)/(1<<20), state)
	}
	return err
}
