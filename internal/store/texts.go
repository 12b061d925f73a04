package store

import (
	"context"
	"errors"
	"reflect"

	"github.com/jackc/pgx/v5"

	"voiced/order"
)

// queueTexts adds the saving of personal texts to a batch.
func queueTexts(batch *pgx.Batch, callID string, private []order.Private) error {
	var refs, texts []string
	for _, p := range private {
		if p.Text == "" {
			continue
		}
		if p.Ref == "" {
			return errors.New("a personal text has no reference to be stored under")
		}
		refs, texts = append(refs, p.Ref), append(texts, cleanText(p.Text))
	}
	if len(refs) > 0 {
		batch.Queue(`SELECT save_texts($1, $2, $3)`, callID, refs, texts)
	}
	return nil
}

// EraseCall erases the personal texts that a call brought. Its log and its order stay.
func (s *Store) EraseCall(ctx context.Context, callID string) error {
	if _, err := s.Call(ctx, callID); err != nil {
		return err
	}
	_, err := s.pool.Exec(ctx, `UPDATE private_texts SET text = NULL WHERE call_id = $1 AND text IS NOT NULL`, callID)
	return err
}

// fillTexts gives every order.Private in the records its text.
func (s *Store) fillTexts(ctx context.Context, records []order.Record) error {
	places := map[string][]*order.Private{}
	var refs []string
	eachPrivate(reflect.ValueOf(records), func(p *order.Private) {
		if len(places[p.Ref]) == 0 {
			refs = append(refs, p.Ref)
		}
		places[p.Ref] = append(places[p.Ref], p)
	})
	rows, _ := s.pool.Query(ctx, `SELECT ref, text FROM private_texts WHERE ref = ANY($1) AND text IS NOT NULL`, refs) // the rows hold the error
	var ref, text string
	_, err := pgx.ForEachRow(rows, []any{&ref, &text}, func() error {
		for _, p := range places[ref] {
			p.Text = text
		}
		return nil
	})
	return err
}

// eachPrivate walks by reflection, so that a field added to an event cannot be missed.
func eachPrivate(v reflect.Value, visit func(*order.Private)) {
	switch v.Kind() {
	case reflect.Pointer:
		eachPrivate(v.Elem(), visit)
	case reflect.Slice:
		for i := range v.Len() {
			eachPrivate(v.Index(i), visit)
		}
	case reflect.Struct:
		if p, ok := v.Addr().Interface().(*order.Private); ok {
			visit(p)
			return
		}
		for field, value := range v.Fields() {
			if field.IsExported() {
				eachPrivate(value, visit)
			}
		}
	}
}
