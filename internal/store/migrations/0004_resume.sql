-- +goose Up

-- When a person took the call over from the agent.
ALTER TABLE calls ADD COLUMN taken_at timestamptz;

-- An empty _ending opens a call again.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION append_record(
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
            ended_at = CASE WHEN _ending IS NULL THEN ended_at WHEN _ending <> '' THEN coalesce(ended_at, _at) END,
            ending = CASE WHEN _ending IS NULL THEN ending WHEN _ending <> '' THEN coalesce(ending, _ending) END,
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

-- Finds a caller's calls. Erasing a text takes it out of here too.
CREATE INDEX private_texts_by_number ON private_texts (text, saved_at) WHERE text ~ '^\+?[0-9]{7,15}$';
CREATE INDEX orders_by_number ON orders (branch_id, number, day);

-- The first answer to each webhook, and to each API write that has an Idempotency-Key.
CREATE TABLE first_answers (
    key        bytea PRIMARY KEY CHECK (length(key) = 32),
    -- A hash of what was asked.
    request    bytea NOT NULL,
    -- NULL while the first request is being carried out. It may hold personal data.
    answer     bytea,
    expires_at timestamptz NOT NULL
);
CREATE INDEX first_answers_by_expiry ON first_answers (expires_at);
