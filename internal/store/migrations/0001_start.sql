-- Documents are json, not jsonb: json keeps the bytes that were written, and accepts \u0000.

-- +goose Up

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only: % is not allowed', TG_TABLE_NAME, TG_OP;
END $$;
-- +goose StatementEnd

CREATE TABLE installation (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    id       uuid NOT NULL DEFAULT gen_random_uuid()
);
INSERT INTO installation DEFAULT VALUES;

-- Branches, menus and stock.

CREATE TABLE menus (
    version  text PRIMARY KEY,
    content  json NOT NULL,
    saved_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE branches (
    id             text PRIMARY KEY,
    policy_version integer NOT NULL,
    menu_version   text REFERENCES menus,
    -- Rises with every change that shows in the branch's snapshot.
    stamp          bigint NOT NULL DEFAULT 0
);

CREATE TABLE branch_policies (
    branch_id text NOT NULL REFERENCES branches,
    version   integer NOT NULL,
    settings  json NOT NULL,
    saved_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (branch_id, version)
);

CREATE TABLE branch_menus (
    branch_id    text NOT NULL REFERENCES branches,
    position     bigint GENERATED ALWAYS AS IDENTITY,
    menu_version text NOT NULL REFERENCES menus,
    saved_at     timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (branch_id, position)
);

CREATE TABLE branch_numbers (
    number    text PRIMARY KEY,
    branch_id text NOT NULL REFERENCES branches
);
CREATE INDEX branch_numbers_by_branch ON branch_numbers (branch_id);

CREATE TABLE stock (
    branch_id text NOT NULL REFERENCES branches,
    entry     text NOT NULL,
    -- NULL when staff marked it sold out, which a cancelled order does not undo.
    remaining integer CHECK (remaining >= 0),
    until     timestamptz,
    PRIMARY KEY (branch_id, entry)
);

-- +goose StatementBegin
CREATE FUNCTION stamp_branch() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- The clock keeps a database that was restored from a backup from using a stamp twice.
    NEW.stamp := greatest(NEW.stamp + 1, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint);
    PERFORM pg_notify('voiced_branches', NEW.id);
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON branches FOR EACH ROW EXECUTE FUNCTION stamp_branch();

-- +goose StatementBegin
CREATE FUNCTION stamp_stock() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- A snapshot shows what is sold out, and no counts.
    IF (TG_OP <> 'INSERT' AND coalesce(OLD.remaining, 0) = 0) OR (TG_OP <> 'DELETE' AND coalesce(NEW.remaining, 0) = 0) THEN
        UPDATE branches SET stamp = stamp WHERE id = coalesce(NEW.branch_id, OLD.branch_id);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER stamp AFTER INSERT OR UPDATE OR DELETE ON stock FOR EACH ROW EXECUTE FUNCTION stamp_stock();

-- Calls.

CREATE TABLE calls (
    id         text PRIMARY KEY,
    branch_id  text NOT NULL REFERENCES branches,
    line       text NOT NULL,
    carrier_id text,
    started_at timestamptz NOT NULL,
    -- Rises when a node takes the call over, which shuts the one before it out.
    epoch      integer NOT NULL DEFAULT 1,
    -- The rest is a projection of call_records.
    last_seq   integer NOT NULL DEFAULT 0,
    ended_at   timestamptz,
    ending     text,
    handoff    text,
    UNIQUE (line, carrier_id)
);
CREATE INDEX calls_by_branch ON calls (branch_id, started_at, id);

CREATE TABLE call_records (
    call_id         text NOT NULL REFERENCES calls,
    seq             integer NOT NULL,
    epoch           integer NOT NULL,
    actor           text NOT NULL,
    at              timestamptz NOT NULL,
    menu_version    text NOT NULL,
    policy_version  integer NOT NULL,
    machine_version integer NOT NULL,
    step            json NOT NULL,
    PRIMARY KEY (call_id, seq)
);

-- The only table with personal data.
CREATE TABLE private_texts (
    ref      text PRIMARY KEY,
    call_id  text REFERENCES calls,
    -- NULL once erased. The row stays, so that a late retry cannot bring the text back.
    text     text,
    saved_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX private_texts_by_call ON private_texts (call_id);

-- +goose StatementBegin
CREATE FUNCTION append_record(
    _call text, _epoch integer, _seq integer, _actor text, _at timestamptz,
    _menu text, _policy integer, _machine integer, _step json, _ending text, _handoff text
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    held calls;
BEGIN
    SELECT * INTO held FROM calls WHERE id = _call FOR NO KEY UPDATE;
    IF held.epoch IS DISTINCT FROM _epoch THEN
        RAISE EXCEPTION 'its epoch is %, not %', held.epoch, _epoch USING ERRCODE = 'VD001';
    END IF;
    IF _seq = held.last_seq + 1 THEN
        INSERT INTO call_records (call_id, seq, epoch, actor, at, menu_version, policy_version, machine_version, step)
        VALUES (_call, _seq, _epoch, _actor, _at, _menu, _policy, _machine, _step);
        UPDATE calls SET
            last_seq = _seq,
            ended_at = coalesce(ended_at, CASE WHEN _ending IS NOT NULL THEN _at END),
            ending = coalesce(ending, _ending),
            handoff = coalesce(_handoff, handoff)
        WHERE id = _call;
    ELSIF NOT EXISTS ( -- The same record again is a retry after a lost reply.
        SELECT FROM call_records r
        WHERE r.call_id = _call AND r.seq = _seq
            AND (r.actor, r.menu_version, r.policy_version, r.machine_version, r.step::text) = (_actor, _menu, _policy, _machine, _step::text)
    ) THEN
        RAISE EXCEPTION 'step % cannot follow step %', _seq, held.last_seq USING ERRCODE = 'VD002';
    END IF;
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION save_texts(_call text, _refs text[], _texts text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO private_texts (ref, call_id, text)
    SELECT given.ref, _call, given.text FROM unnest(_refs, _texts) AS given (ref, text)
    ON CONFLICT DO NOTHING;
    IF EXISTS (SELECT FROM unnest(_refs, _texts) AS given (ref, text)
               WHERE given.text <> (SELECT p.text FROM private_texts p WHERE p.ref = given.ref)) THEN
        RAISE EXCEPTION 'a reference is already in use for another text' USING ERRCODE = 'VD003';
    END IF;
END $$;
-- +goose StatementEnd

-- Orders.

CREATE TABLE ticket_counters (
    branch_id text NOT NULL REFERENCES branches,
    day       date NOT NULL,
    last      integer NOT NULL,
    PRIMARY KEY (branch_id, day)
);

-- A projection of order_events and order_revisions.
CREATE TABLE orders (
    id         text PRIMARY KEY,
    -- Drawn under the branch's lock, so it follows the order of a branch's commits.
    position   bigint GENERATED ALWAYS AS IDENTITY,
    branch_id  text NOT NULL REFERENCES branches,
    call_id    text REFERENCES calls,
    day        date NOT NULL,
    number     integer NOT NULL,
    placed_at  timestamptz NOT NULL,
    version    integer NOT NULL,
    revision   integer NOT NULL,
    status     text NOT NULL,
    ready_at   timestamptz NOT NULL,
    holds      json NOT NULL,
    changed_at timestamptz NOT NULL,
    UNIQUE (branch_id, day, number)
);
CREATE UNIQUE INDEX orders_by_branch ON orders (branch_id, position);
CREATE INDEX orders_open ON orders (branch_id, position) WHERE status IN ('new', 'preparing', 'ready');
CREATE INDEX orders_cancelled ON orders (branch_id, changed_at) WHERE status = 'cancelled';
CREATE INDEX orders_by_call ON orders (call_id);

-- What the caller agreed to, and the answer that they got.
CREATE TABLE order_revisions (
    key          bytea PRIMARY KEY CHECK (length(key) = 32),
    order_id     text NOT NULL REFERENCES orders,
    revision     integer NOT NULL,
    digest       text NOT NULL,
    outcome      json NOT NULL,
    call_id      text REFERENCES calls,
    menu_version text NOT NULL REFERENCES menus,
    lines        json NOT NULL,
    ticket       json NOT NULL,
    total        bigint NOT NULL,
    currency     text NOT NULL,
    name_ref     text NOT NULL,
    phone_ref    text NOT NULL,
    allergy_refs text[] NOT NULL,
    UNIQUE (order_id, revision)
);

-- Each change to an order, with the state that it left.
CREATE TABLE order_events (
    order_id       text NOT NULL REFERENCES orders,
    version        integer NOT NULL,
    branch_id      text NOT NULL,
    actor          text NOT NULL,
    at             timestamptz NOT NULL,
    policy_version integer NOT NULL,
    revision       integer NOT NULL,
    status         text NOT NULL,
    day            date NOT NULL,
    number         integer NOT NULL,
    ready_at       timestamptz NOT NULL,
    holds          json NOT NULL,
    PRIMARY KEY (order_id, version)
);

-- +goose StatementBegin
CREATE FUNCTION announce_order() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('voiced_orders', NEW.branch_id);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION announce_order();

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON menus EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON branch_policies EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON branch_menus EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON call_records EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON order_revisions EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON order_events EXECUTE FUNCTION refuse_change();
