package changes

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pglogrepl"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"
)

// Change is one row of the event log.
type Change struct {
	// LSN is its transaction's place in the order of commits.
	LSN         string         `json:"lsn"`
	CommittedAt time.Time      `json:"committed_at"`
	Table       string         `json:"table"`
	Row         map[string]any `json:"row"`
}

// statusEvery keeps the server from taking a quiet reader for a dead one.
const statusEvery = 10 * time.Second

// Follow gives emit each transaction of a slot in commit order, until ctx ends
// or the connection fails. The slot moves past a transaction only once emit has
// returned nil, so the next Follow misses nothing; after a crash it may repeat.
func Follow(ctx context.Context, config *pgconn.Config, slot string, emit func([]Change) error) error {
	config = config.Copy()
	config.RuntimeParams["replication"] = "database"
	config.RuntimeParams["DateStyle"] = "ISO"
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	f := &follower{conn: conn, emit: emit, types: pgtype.NewMap(), tables: map[uint32]*pglogrepl.RelationMessage{}}
	defer f.close(ctx)
	err = pglogrepl.StartReplication(ctx, conn, slot, 0, pglogrepl.StartReplicationOptions{
		PluginArgs: []string{"proto_version '1'", "publication_names '" + Publication + "'"},
	})
	f.streaming = err == nil
	for err == nil && ctx.Err() == nil {
		err = f.receive(ctx)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

type follower struct {
	conn      *pgconn.PgConn
	streaming bool
	emit      func([]Change) error
	types     *pgtype.Map
	tables    map[uint32]*pglogrepl.RelationMessage

	// open is the transaction being read, or nil between two.
	open    *pglogrepl.BeginMessage
	changes []Change
	done    pglogrepl.LSN
}

func (f *follower) receive(ctx context.Context) error {
	wait, cancel := context.WithTimeout(ctx, statusEvery)
	defer cancel()
	received, err := f.conn.ReceiveMessage(wait)
	if pgconn.Timeout(err) {
		return f.report(ctx)
	}
	switch m := received.(type) {
	case *pgproto3.ErrorResponse:
		return pgconn.ErrorResponseToPgError(m)
	case *pgproto3.CopyData:
		if m.Data[0] == pglogrepl.PrimaryKeepaliveMessageByteID {
			return f.keepAlive(ctx, m.Data[1:])
		}
		data, err := pglogrepl.ParseXLogData(m.Data[1:])
		if err != nil {
			return err
		}
		message, err := pglogrepl.Parse(data.WALData)
		if err != nil {
			return err
		}
		return f.apply(ctx, message)
	}
	return err
}

// keepAlive moves the slot past log that holds no events, which it would otherwise keep.
func (f *follower) keepAlive(ctx context.Context, data []byte) error {
	m, err := pglogrepl.ParsePrimaryKeepaliveMessage(data)
	if err != nil {
		return err
	}
	if f.open == nil {
		f.done = max(f.done, m.ServerWALEnd)
	}
	return f.report(ctx)
}

func (f *follower) apply(ctx context.Context, message pglogrepl.Message) error {
	switch m := message.(type) {
	case *pglogrepl.RelationMessage:
		f.tables[m.RelationID] = m
	case *pglogrepl.BeginMessage:
		f.open, f.changes = m, nil
	case *pglogrepl.InsertMessage:
		table := f.tables[m.RelationID]
		if table == nil || f.open == nil {
			return fmt.Errorf("a row of table %d came out of order", m.RelationID)
		}
		row := map[string]any{}
		for i, column := range m.Tuple.Columns {
			row[table.Columns[i].Name] = f.value(table.Columns[i].DataType, column)
		}
		f.changes = append(f.changes, Change{f.open.FinalLSN.String(), f.open.CommitTime.UTC(), table.RelationName, row})
	case *pglogrepl.CommitMessage:
		if len(f.changes) > 0 {
			if err := f.emit(f.changes); err != nil {
				return err
			}
		}
		f.open, f.done = nil, m.TransactionEndLSN
		return f.report(ctx)
	}
	return nil
}

func (f *follower) value(oid uint32, column *pglogrepl.TupleDataColumn) any {
	if column.DataType != pglogrepl.TupleDataTypeText {
		return nil
	}
	if oid == pgtype.JSONOID {
		return json.RawMessage(string(column.Data)) // a copy: the connection reuses its buffer
	}
	if t, known := f.types.TypeForOID(oid); known && oid != pgtype.DateOID {
		if value, err := t.Codec.DecodeValue(f.types, oid, pgtype.TextFormatCode, column.Data); err == nil {
			return value
		}
	}
	return string(column.Data)
}

func (f *follower) report(ctx context.Context) error {
	return pglogrepl.SendStandbyStatusUpdate(ctx, f.conn, pglogrepl.StandbyStatusUpdate{WALWritePosition: f.done})
}

// close waits for the server to take in the last report and let the slot go,
// so that a Follow straight afterwards repeats nothing.
func (f *follower) close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	f.conn.Frontend().Send(&pgproto3.CopyDone{})
	for open := f.streaming && !f.conn.IsClosed() && f.conn.Frontend().Flush() == nil; open; {
		message, err := f.conn.ReceiveMessage(ctx)
		_, ready := message.(*pgproto3.ReadyForQuery)
		open = err == nil && !ready
	}
	_ = f.conn.Close(ctx)
}
