-- Print relays, and the tickets on their way to them.

-- +goose Up

CREATE TABLE print_relays (
    -- The SHA-256 of the relay's token.
    digest      text PRIMARY KEY,
    receiver_id text NOT NULL UNIQUE REFERENCES receivers,
    -- When it last checked in, what was then wrong with its printer, and whether that stops printing.
    seen_at     timestamptz,
    fault       text NOT NULL DEFAULT '',
    ready       boolean NOT NULL DEFAULT false
);

-- One try at printing, from the node that sends it to the node that the relay is connected to.
-- A row lasts for seconds. The table is unlogged, so no ticket reaches the write-ahead log.
CREATE UNLOGGED TABLE print_jobs (
    id         text PRIMARY KEY,
    digest     text NOT NULL,
    -- Encrypted under the relay's token. NULL once the relay has taken it.
    sealed     bytea,
    queued_at  timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    outcome    text NOT NULL DEFAULT '',
    fault      text NOT NULL DEFAULT ''
);

-- +goose StatementBegin
CREATE FUNCTION announce_print() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('voiced_prints', NEW.digest);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER announce AFTER INSERT OR UPDATE OF outcome ON print_jobs FOR EACH ROW EXECUTE FUNCTION announce_print();
