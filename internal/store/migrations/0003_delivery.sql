-- Receivers, deliveries, timers and what staff must act on. River keeps its own schema.

-- +goose Up

-- False until an order has been in the kitchen's hands: one that waited for approval and never got it.
ALTER TABLE orders ADD COLUMN released boolean NOT NULL DEFAULT true;

CREATE TABLE receivers (
    id                text PRIMARY KEY,
    branch_id         text NOT NULL REFERENCES branches,
    name              text NOT NULL,
    kind              text NOT NULL,
    -- As much of the address as may be shown.
    host              text NOT NULL,
    -- The address, the secret and the options, encrypted. NULL once the receiver is removed.
    sealed            bytea,
    deduplicates      boolean NOT NULL,
    cancel_on_refusal boolean NOT NULL,
    max_attempts      integer NOT NULL,
    deadline_minutes  integer NOT NULL,
    added_at          timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX receivers_by_name ON receivers (branch_id, name) WHERE sealed IS NOT NULL;

-- One revision of an order, or its void, for one receiver. A projection of delivery_events.
CREATE TABLE deliveries (
    key         text PRIMARY KEY,
    order_id    text NOT NULL REFERENCES orders,
    receiver_id text NOT NULL REFERENCES receivers,
    revision    integer NOT NULL,
    void        boolean NOT NULL,
    state       text NOT NULL,
    type        text NOT NULL,
    at          timestamptz NOT NULL,
    since       timestamptz NOT NULL,
    due         timestamptz NOT NULL,
    attempts    integer NOT NULL,
    spent       integer NOT NULL,
    doubt       boolean NOT NULL,
    reached     boolean NOT NULL,
    detail      text NOT NULL,
    UNIQUE (order_id, receiver_id, revision, void)
);

-- Each change to a delivery, with the state that it left.
CREATE TABLE delivery_events (
    LIKE deliveries,
    position bigint GENERATED ALWAYS AS IDENTITY,
    saved_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (key, position)
);

-- What is to be looked at again, and the River job that has it in hand.
CREATE TABLE timers (
    kind     text NOT NULL,
    -- The order, and what of it.
    order_id text NOT NULL,
    part     text NOT NULL,
    due_at   timestamptz NOT NULL,
    job_id   bigint NOT NULL,
    PRIMARY KEY (kind, order_id, part)
);
CREATE INDEX timers_due ON timers (due_at);

CREATE TABLE tasks (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Names the cause, so that a repeat raises no second task.
    key          text NOT NULL UNIQUE,
    branch_id    text NOT NULL REFERENCES branches,
    kind         text NOT NULL,
    reason       text NOT NULL DEFAULT '',
    detail       text NOT NULL DEFAULT '',
    -- No foreign key: a cart has an order's id before there is an order.
    order_id     text NOT NULL DEFAULT '',
    revision     integer NOT NULL DEFAULT 0,
    call_id      text NOT NULL DEFAULT '',
    receiver_id  text NOT NULL DEFAULT '',
    delivery_key text NOT NULL DEFAULT '',
    digest       text NOT NULL DEFAULT '',
    rules        text NOT NULL DEFAULT '',
    words_ref    text NOT NULL DEFAULT '',
    raised_at    timestamptz NOT NULL DEFAULT now(),
    due_at       timestamptz,
    escalated    boolean NOT NULL DEFAULT false,
    state        text NOT NULL DEFAULT 'open',
    taken_by     text NOT NULL DEFAULT '',
    closed_at    timestamptz
);
CREATE INDEX tasks_waiting ON tasks (branch_id, id) WHERE state IN ('open', 'taken');
CREATE INDEX tasks_by_order ON tasks (order_id) WHERE state IN ('open', 'taken');

-- +goose StatementBegin
CREATE FUNCTION announce_task() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('voiced_tasks', NEW.branch_id);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON tasks FOR EACH ROW EXECUTE FUNCTION announce_task();

-- What tasks need to know of a call. A projection of call_records.
CREATE TABLE call_notes (
    call_id      text PRIMARY KEY REFERENCES calls,
    order_id     text NOT NULL,
    -- The order that the call may adopt.
    earlier_id   text NOT NULL DEFAULT '',
    name_ref     text NOT NULL DEFAULT '',
    phone_ref    text NOT NULL DEFAULT '',
    reading_back boolean NOT NULL DEFAULT false
);

CREATE TABLE staff_actions (
    position       bigint GENERATED ALWAYS AS IDENTITY,
    branch_id      text NOT NULL REFERENCES branches,
    at             timestamptz NOT NULL DEFAULT now(),
    actor          text NOT NULL,
    action         text NOT NULL,
    subject        text NOT NULL,
    detail         text NOT NULL,
    -- Empty if it was done.
    refusal        text NOT NULL,
    policy_version integer NOT NULL,
    menu_version   text,
    PRIMARY KEY (branch_id, position)
);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON delivery_events EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON staff_actions EXECUTE FUNCTION refuse_change();
