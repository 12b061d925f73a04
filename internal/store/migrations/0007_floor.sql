-- What the staff's live screens need, and each branch's stream of events.

-- +goose Up

CREATE INDEX orders_done ON orders (branch_id, changed_at) WHERE status = 'done';

-- +goose StatementBegin
CREATE FUNCTION announce_call() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('voiced_calls', NEW.branch_id);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER announce AFTER UPDATE OF last_seq ON calls FOR EACH ROW EXECUTE FUNCTION announce_call();

-- The last request by a member of staff to take a call, made after step seq.
CREATE TABLE call_claims (
    call_id text PRIMARY KEY REFERENCES calls,
    actor   text NOT NULL,
    seq     integer NOT NULL,
    at      timestamptz NOT NULL
);

-- A branch's ids count from 1 in the order of its commits, with no gaps. No row holds personal data.
CREATE TABLE branch_events (
    branch_id text NOT NULL,
    id        bigint NOT NULL,
    at        timestamptz NOT NULL,
    type      text NOT NULL,
    data      json NOT NULL,
    PRIMARY KEY (branch_id, id)
);

-- It runs as its transaction commits, so its lock is the last that is taken, and is never held while a node thinks.
-- +goose StatementBegin
CREATE FUNCTION add_event() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    _branch text := coalesce(NEW.branch_id, OLD.branch_id);
    _id     bigint;
    _data   json;
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'order_events' THEN
        _data := json_build_object('order_id', NEW.order_id, 'number', NEW.number, 'status', NEW.status, 'revision', NEW.revision, 'version', NEW.version);
    WHEN 'tasks' THEN
        _data := json_build_object('task_id', NEW.id, 'kind', NEW.kind, 'state', NEW.state);
    WHEN 'stock' THEN
        _data := json_build_object('entry', coalesce(NEW.entry, OLD.entry), 'left', CASE WHEN TG_OP <> 'DELETE' THEN coalesce(NEW.remaining, 0) END);
    WHEN 'calls' THEN
        _data := json_build_object('call_id', NEW.id);
    ELSE
        _data := '{}';
    END CASE;
    PERFORM pg_advisory_xact_lock(x'766f6980'::integer, hashtext(_branch));
    _id := 1 + coalesce((SELECT id FROM branch_events WHERE branch_id = _branch ORDER BY id DESC LIMIT 1), 0);
    INSERT INTO branch_events VALUES (_branch, _id, clock_timestamp(), TG_ARGV[0], _data);
    IF _id > 100000 THEN
        DELETE FROM branch_events WHERE branch_id = _branch AND id = _id - 100000;
    END IF;
    PERFORM pg_notify('voiced_events', _branch);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE CONSTRAINT TRIGGER event AFTER INSERT ON order_events INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION add_event('order.changed');
CREATE CONSTRAINT TRIGGER event AFTER INSERT OR UPDATE ON tasks INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION add_event('task.changed');
CREATE CONSTRAINT TRIGGER event AFTER INSERT OR UPDATE OR DELETE ON stock INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION add_event('stock.changed');
CREATE CONSTRAINT TRIGGER event AFTER INSERT ON branch_policies INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION add_event('settings.changed');
CREATE CONSTRAINT TRIGGER event AFTER INSERT ON branch_menus INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION add_event('menu.changed');
CREATE CONSTRAINT TRIGGER started AFTER UPDATE ON calls INITIALLY DEFERRED FOR EACH ROW
    WHEN (OLD.last_seq = 0 AND NEW.last_seq = 1) EXECUTE FUNCTION add_event('call.started');
CREATE CONSTRAINT TRIGGER ended AFTER UPDATE ON calls INITIALLY DEFERRED FOR EACH ROW
    WHEN (OLD.ended_at IS NULL AND NEW.ended_at IS NOT NULL) EXECUTE FUNCTION add_event('call.ended');
CREATE CONSTRAINT TRIGGER resumed AFTER UPDATE ON calls INITIALLY DEFERRED FOR EACH ROW
    WHEN (OLD.ended_at IS NOT NULL AND NEW.ended_at IS NULL) EXECUTE FUNCTION add_event('call.resumed');
