-- How and when an order is handed over, its charges, and the kitchen's load.

-- +goose Up

ALTER TABLE order_revisions
    ADD COLUMN delivery    boolean NOT NULL DEFAULT false,
    ADD COLUMN address_ref text NOT NULL DEFAULT '',
    -- NULL for as soon as possible.
    ADD COLUMN wanted_at   timestamptz,
    ADD COLUMN charges     json,
    ADD COLUMN note_ref    text NOT NULL DEFAULT '',
    -- The caller agreed to text messages.
    ADD COLUMN texts       boolean NOT NULL DEFAULT false;

-- An upcoming order is confirmed, and is kept from the kitchen until its time.
-- sent_at is when the kitchen last got it: NULL if never, or before this was kept.
ALTER TABLE orders
    ADD COLUMN wanted_at timestamptz,
    ADD COLUMN journey   interval NOT NULL DEFAULT '0',
    ADD COLUMN upcoming  boolean NOT NULL DEFAULT false,
    ADD COLUMN sent_at   timestamptz;
ALTER TABLE order_events
    ADD COLUMN wanted_at timestamptz,
    ADD COLUMN journey   interval NOT NULL DEFAULT '0',
    ADD COLUMN upcoming  boolean NOT NULL DEFAULT false,
    ADD COLUMN sent_at   timestamptz;

CREATE INDEX orders_being_made ON orders (branch_id) WHERE status IN ('new', 'preparing') AND NOT upcoming;

-- How many orders make one step of a branch's wait, or NULL if its wait is fixed. No function will read past a NUL in json.
CREATE FUNCTION pace_of(settings json) RETURNS integer LANGUAGE sql IMMUTABLE STRICT
RETURN CASE WHEN strpos(settings::text, '"pace":') > 0 THEN (replace(settings::text, '\u0000', '\u0020')::json->'pace'->>'orders')::integer END;

-- A snapshot shows the load, but only a whole step of it changes the quote.
-- +goose StatementBegin
CREATE FUNCTION stamp_load() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    was  boolean := TG_OP = 'UPDATE' AND OLD.status IN ('new', 'preparing') AND NOT OLD.upcoming;
    step integer;
    made integer;
BEGIN
    IF was = (NEW.status IN ('new', 'preparing') AND NOT NEW.upcoming) THEN
        RETURN NULL;
    END IF;
    SELECT pace_of(p.settings) INTO step
    FROM branches b JOIN branch_policies p ON p.branch_id = b.id AND p.version = b.policy_version WHERE b.id = NEW.branch_id;
    IF step IS NULL THEN
        RETURN NULL;
    END IF;
    -- Without the lock, two commits could cross a step between them and neither see it.
    PERFORM FROM branches WHERE id = NEW.branch_id FOR NO KEY UPDATE;
    SELECT count(*) INTO made FROM orders WHERE branch_id = NEW.branch_id AND status IN ('new', 'preparing') AND NOT upcoming;
    IF (made + was::integer) % step = 0 THEN
        UPDATE branches SET stamp = stamp WHERE id = NEW.branch_id;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER load AFTER INSERT OR UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION stamp_load();
