-- Who gets in, and how long what callers said is kept. Every secret is stored as a hash.

-- +goose Up

CREATE TABLE people (
    -- What logs call them.
    id       text PRIMARY KEY,
    email    text NOT NULL UNIQUE,
    name     text NOT NULL,
    -- argon2id, in the PHC string format.
    password text NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE roles (
    actor     text NOT NULL REFERENCES people,
    branch_id text NOT NULL REFERENCES branches,
    role      text NOT NULL,
    PRIMARY KEY (actor, branch_id)
);
CREATE INDEX roles_by_branch ON roles (branch_id);

-- Browsers' sessions, paired tablets and API tokens.
CREATE TABLE credentials (
    id         text PRIMARY KEY,
    kind       text NOT NULL,
    -- NULL once it is revoked. A tablet's or a token's row stays, to give its name to the audit trail.
    hash       bytea UNIQUE,
    -- A session's person, or else id.
    actor      text NOT NULL,
    name       text NOT NULL,
    -- Empty for a session, which has its person's roles.
    branch_id  text NOT NULL,
    role       text NOT NULL,
    read_only  boolean NOT NULL,
    areas      text[] NOT NULL,
    made_at    timestamptz NOT NULL DEFAULT now(),
    used_at    timestamptz,
    expires_at timestamptz
);
CREATE INDEX credentials_by_actor ON credentials (actor);
CREATE INDEX credentials_by_branch ON credentials (branch_id);

-- Invitations, password resets and pairing codes. Using one deletes it.
CREATE TABLE passes (
    id         text PRIMARY KEY,
    kind       text NOT NULL,
    hash       bytea NOT NULL UNIQUE,
    branch_id  text NOT NULL,
    role       text NOT NULL,
    name       text NOT NULL,
    -- Whose password a reset is for.
    person     text NOT NULL,
    made_by    text NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE attempts (
    key   bytea PRIMARY KEY,
    count integer NOT NULL,
    until timestamptz NOT NULL
);

-- +goose StatementBegin
CREATE FUNCTION announce_access() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('voiced_access', OLD.actor);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER announce AFTER UPDATE OR DELETE ON roles FOR EACH ROW EXECUTE FUNCTION announce_access();
CREATE TRIGGER announce AFTER UPDATE OF hash OR DELETE ON credentials FOR EACH ROW EXECUTE FUNCTION announce_access();

ALTER TABLE calls ADD COLUMN expired boolean NOT NULL DEFAULT false;
CREATE INDEX calls_unexpired ON calls (branch_id, started_at) WHERE NOT expired;

-- Both sides of a call, mixed, as 8 kHz mu-law.
CREATE TABLE recordings (
    call_id text PRIMARY KEY REFERENCES calls,
    audio   bytea NOT NULL
);
ALTER TABLE recordings ALTER audio SET STORAGE EXTERNAL;
