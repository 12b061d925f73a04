-- Searching calls, what was not understood, each turn's delay, and reports.

-- +goose Up

-- Set on a name or a phone number: the branch whose staff may find the call by it, and when that call began.
ALTER TABLE private_texts ADD COLUMN searched_in text, ADD COLUMN called_at timestamptz;

-- A name as it is searched: in lower case, with no accents or punctuation.
CREATE FUNCTION fold_name(name text) RETURNS text LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN btrim(regexp_replace(lower(regexp_replace(normalize(left(name, 200), NFD), '[\u0300-\u036f''\u2019.]', '', 'g')), '[\x01-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]+', ' ', 'g'));
-- In a database that is not UTF-8 this fails here, and not in a call.
SELECT fold_name('a');

-- The last four digits of a number, or the first word of a name.
CREATE FUNCTION first_key(value text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN value ~ '^\+?[0-9]+$' THEN right(value, 4) ELSE split_part(fold_name(value), ' ', 1) END;
CREATE FUNCTION last_key(value text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN split_part(fold_name(value), ' ', -1);
CREATE FUNCTION both_keys(value text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN first_key(value) || ' ' || last_key(value);

UPDATE private_texts p SET searched_in = c.branch_id, called_at = c.started_at
FROM call_notes n JOIN calls c ON c.id = n.call_id WHERE p.ref = ANY (ARRAY[n.name_ref, n.phone_ref]);

-- These are all that search has, so erasing a text ends it.
CREATE INDEX private_texts_by_first ON private_texts (searched_in, (first_key(text) COLLATE "C"), called_at, call_id)
WHERE searched_in IS NOT NULL AND text IS NOT NULL;
CREATE INDEX private_texts_by_last ON private_texts (searched_in, (last_key(text) COLLATE "C"), called_at, call_id)
WHERE searched_in IS NOT NULL AND text ~ '[ -]';
CREATE INDEX private_texts_by_both ON private_texts (searched_in, (both_keys(text) COLLATE "C"), called_at, call_id)
WHERE searched_in IS NOT NULL AND text ~ '[ -]';

CREATE INDEX calls_with_staff ON calls (branch_id, started_at, id) WHERE handoff IS NOT NULL OR taken_at IS NOT NULL;
CREATE INDEX orders_called_off ON orders (branch_id, placed_at, call_id) WHERE status = 'cancelled';
-- Finds the reported days that have to be added up again.
CREATE INDEX orders_changed_late ON orders (branch_id, placed_at) INCLUDE (changed_at) WHERE changed_at - placed_at > interval '24 hours';
CREATE INDEX orders_by_time ON orders (branch_id, placed_at);

-- Empty for a menu that a command loaded.
ALTER TABLE branch_menus ADD COLUMN actor text NOT NULL DEFAULT '';

-- Words that got a caller nothing, until staff have dealt with them.
CREATE TABLE misses (
    call_id   text NOT NULL REFERENCES calls,
    seq       integer NOT NULL,
    words_ref text NOT NULL,
    branch_id text NOT NULL,
    at        timestamptz NOT NULL,
    reason    text NOT NULL,
    -- The item that the agent offered instead, if any.
    offered   text NOT NULL,
    PRIMARY KEY (call_id, seq, words_ref)
);
CREATE INDEX misses_by_branch ON misses (branch_id, at);

-- How long the caller waited for the reply of a step, in milliseconds.
CREATE TABLE turn_timings (
    -- No foreign key: checking one would lock a call in progress.
    call_id   text NOT NULL,
    seq       integer NOT NULL,
    spoken    boolean NOT NULL,
    recognise integer NOT NULL,
    wait      integer NOT NULL,
    dialog    integer NOT NULL,
    voice     integer NOT NULL,
    PRIMARY KEY (call_id, seq)
);

-- A past day's figures. Any row may be deleted, and is then added up again.
CREATE TABLE report_days (
    branch_id text NOT NULL REFERENCES branches,
    zone      text NOT NULL,
    starts_at timestamptz NOT NULL,
    ends_at   timestamptz NOT NULL,
    made_at   timestamptz NOT NULL,
    figures   json NOT NULL,
    PRIMARY KEY (branch_id, zone, starts_at)
);
