-- Embeddings of menus. All of it can be made again from the menus, so it may be emptied at any time.

-- +goose Up

-- The chunks that one search may look at, in all versions of a branch's menu.
-- A rehearsal has no row in branches, so branch_id refers to none.
CREATE TABLE chunk_sets (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    branch_id  text NOT NULL,
    kind       text NOT NULL,
    model      text NOT NULL,
    dimensions integer NOT NULL,
    UNIQUE (branch_id, kind, model, dimensions)
);

-- The column has no fixed length, so that any model fits. A large set gets a partial HNSW index of its own.
CREATE TABLE chunks (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    set_id    bigint NOT NULL REFERENCES chunk_sets ON DELETE CASCADE,
    -- SHA-256 of content.
    digest    bytea NOT NULL,
    content   text NOT NULL,
    embedding halfvec NOT NULL,
    UNIQUE (digest, set_id)
);
ALTER TABLE chunks ALTER embedding SET STORAGE MAIN;
CREATE INDEX chunks_by_set ON chunks (set_id);

-- A version of a menu whose chunks are all there.
CREATE TABLE chunk_menus (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    set_id       bigint NOT NULL REFERENCES chunk_sets ON DELETE CASCADE,
    menu_version text NOT NULL,
    -- Whether it is searched through the set's HNSW index.
    indexed      boolean NOT NULL,
    current_at   timestamptz NOT NULL DEFAULT now(),
    UNIQUE (set_id, menu_version)
);

CREATE TABLE chunk_members (
    menu_id  bigint NOT NULL REFERENCES chunk_menus ON DELETE CASCADE,
    chunk_id bigint NOT NULL,
    -- What the chunk stands for in that menu.
    key      text NOT NULL,
    PRIMARY KEY (menu_id, chunk_id, key)
);
