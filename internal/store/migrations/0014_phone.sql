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

-- Who has told a sender to stop. Branches that share a sender share these.
CREATE TABLE sms_opt_outs (
    sender text NOT NULL,
    number text NOT NULL,
    at     timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (sender, number)
);
