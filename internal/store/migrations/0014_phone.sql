-- Text messages, alerts to managers, blocked numbers, and trials of the staff number.

-- +goose Up

-- A branch has one receiver that sends texts. Its host is the number or the service that they come from.
CREATE UNIQUE INDEX receivers_one_sms ON receivers (branch_id) WHERE kind = 'sms' AND sealed IS NOT NULL;

-- +goose StatementBegin
CREATE FUNCTION stamp_own_branch() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE branches SET stamp = stamp WHERE id = coalesce(NEW.branch_id, OLD.branch_id);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER stamp_sms AFTER INSERT OR UPDATE OF sealed ON receivers FOR EACH ROW WHEN (NEW.kind = 'sms') EXECUTE FUNCTION stamp_own_branch();

CREATE TABLE sms (
    id          text PRIMARY KEY DEFAULT gen_random_uuid(),
    -- Names the cause, so that a repeat sends no second text.
    key         text NOT NULL UNIQUE,
    branch_id   text NOT NULL REFERENCES branches,
    order_id    text NOT NULL,
    purpose     text NOT NULL,
    -- Personal. NULL once erased or expired.
    number      text,
    body        text,
    state       text NOT NULL DEFAULT 'queued',
    queued_at   timestamptz NOT NULL DEFAULT now(),
    expires_at  timestamptz NOT NULL,
    -- When the open attempt lapses, or the next may begin.
    due_at      timestamptz NOT NULL DEFAULT '1970-01-01Z',
    attempts    integer NOT NULL DEFAULT 0,
    receiver_id text NOT NULL DEFAULT '',
    carrier_id  text NOT NULL DEFAULT '',
    detail      text NOT NULL DEFAULT ''
);
CREATE INDEX sms_by_order ON sms (order_id, queued_at);
CREATE INDEX sms_by_branch ON sms (branch_id, queued_at);
CREATE INDEX sms_unerased ON sms (branch_id, queued_at) WHERE body IS NOT NULL;

-- Who has told a branch to stop texting them. The number is personal, and erasure deletes the row.
CREATE TABLE sms_opt_outs (
    branch_id text NOT NULL REFERENCES branches,
    number    text NOT NULL,
    at        timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (branch_id, number)
);

-- The tickets and tasks that managers have been texted about.
CREATE TABLE alerted (
    branch_id text NOT NULL REFERENCES branches,
    subject   text NOT NULL,
    at        timestamptz NOT NULL,
    PRIMARY KEY (branch_id, subject)
);
CREATE INDEX alerted_by_time ON alerted (branch_id, at);

-- When a branch last had a kitchen screen showing, and when someone last touched one.
CREATE TABLE screens (
    branch_id  text PRIMARY KEY REFERENCES branches,
    alive_at   timestamptz NOT NULL,
    touched_at timestamptz
);

-- These timers are overdue and belong to no job, so the next node to look rescues them.
-- Setting them here costs a caller's commit no round trip, and no way of changing an order or a task can miss them.
-- +goose StatementBegin
CREATE FUNCTION wake_texter() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _order text := '';
    _part  text := '';
BEGIN
    IF NOT EXISTS (SELECT FROM receivers WHERE branch_id = NEW.branch_id AND kind = 'sms' AND sealed IS NOT NULL) THEN
        RETURN NULL;
    END IF;
    IF TG_TABLE_NAME = 'tasks' THEN
        _part := NEW.id;
    ELSE
        _order := NEW.order_id;
    END IF;
    INSERT INTO timers (kind, order_id, part, job_id, due_at) VALUES (TG_ARGV[0], _order, _part, 0, now() - interval '1 hour')
    ON CONFLICT (kind, order_id, part) DO UPDATE SET job_id = 0, due_at = excluded.due_at;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER news AFTER INSERT ON order_events FOR EACH ROW EXECUTE FUNCTION wake_texter('news');
CREATE TRIGGER alert AFTER INSERT ON order_events FOR EACH ROW WHEN (NEW.status = 'new' AND NOT NEW.upcoming) EXECUTE FUNCTION wake_texter('alert');
CREATE TRIGGER alert AFTER INSERT OR UPDATE OF state ON tasks FOR EACH ROW WHEN (NEW.state = 'open') EXECUTE FUNCTION wake_texter('alert');

-- The number is personal, and erasure deletes the row.
CREATE TABLE blocked_numbers (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    branch_id text NOT NULL REFERENCES branches,
    number    text NOT NULL,
    actor     text NOT NULL,
    at        timestamptz NOT NULL DEFAULT now(),
    UNIQUE (branch_id, number)
);
CREATE TRIGGER stamp AFTER INSERT OR DELETE ON blocked_numbers FOR EACH ROW EXECUTE FUNCTION stamp_own_branch();

-- A call that was placed to a staff number, to see where it leads.
CREATE TABLE staff_trials (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    branch_id  text NOT NULL REFERENCES branches,
    number     text NOT NULL,
    caller     text NOT NULL,
    started_at timestamptz NOT NULL,
    carrier_id text NOT NULL DEFAULT '',
    outcome    text NOT NULL DEFAULT 'ringing',
    detail     text NOT NULL DEFAULT ''
);
CREATE INDEX staff_trials_by_branch ON staff_trials (branch_id, id);
CREATE INDEX staff_trials_ringing ON staff_trials (started_at) WHERE outcome = 'ringing';
CREATE TRIGGER stamp AFTER INSERT ON staff_trials FOR EACH ROW EXECUTE FUNCTION stamp_own_branch();
