-- Payment links, what was paid and refunded through them, and what Square has of a branch.

-- +goose Up

-- Two would make each order twice, and leave it open whose links are texted.
CREATE UNIQUE INDEX receivers_one_square ON receivers (branch_id) WHERE kind = 'square' AND sealed IS NOT NULL;

CREATE TABLE payment_links (
    order_id  text NOT NULL REFERENCES orders,
    revision  integer NOT NULL,
    asked_at  timestamptz NOT NULL,
    pay_by    timestamptz NOT NULL,
    -- The order is held for this link.
    awaited   boolean NOT NULL DEFAULT true,
    -- A manager let the order go unpaid.
    waived    boolean NOT NULL DEFAULT false,
    state     text NOT NULL DEFAULT 'wanted',
    -- When it came into that state.
    since     timestamptz NOT NULL,
    -- Square's ids of the link, and of the order that the link made.
    link_id   text NOT NULL DEFAULT '',
    square_id text NOT NULL DEFAULT '',
    -- That order was paid, and has been taken off Square's screens.
    withdrawn boolean NOT NULL DEFAULT false,
    PRIMARY KEY (order_id, revision)
);
CREATE INDEX payment_links_by_square_id ON payment_links (square_id);
CREATE INDEX payment_links_awaited ON payment_links (order_id) WHERE awaited;

CREATE TABLE payments (
    -- Square's, so a payment counts once however often it is reported.
    id       text PRIMARY KEY,
    order_id text NOT NULL,
    revision integer NOT NULL,
    amount   bigint NOT NULL,
    currency text NOT NULL,
    use      text NOT NULL,
    seen_at  timestamptz NOT NULL DEFAULT now(),
    FOREIGN KEY (order_id, revision) REFERENCES payment_links
);
CREATE INDEX payments_by_order ON payments (order_id);
CREATE UNIQUE INDEX payments_one_counts ON payments (order_id) WHERE use = 'counted';

-- A row commits before Square is asked, under the row's key.
CREATE TABLE refunds (
    key        text PRIMARY KEY,
    payment_id text NOT NULL REFERENCES payments,
    amount     bigint NOT NULL CHECK (amount > 0),
    owed_at    timestamptz NOT NULL,
    state      text NOT NULL,
    refund_id  text NOT NULL
);
CREATE INDEX refunds_by_payment ON refunds (payment_id);

-- The orders that a receiver has asked Square to make. The key is the delivery's.
CREATE TABLE square_orders (
    key         text PRIMARY KEY,
    order_id    text NOT NULL REFERENCES orders,
    receiver_id text NOT NULL REFERENCES receivers,
    -- Empty until Square has answered.
    square_id   text NOT NULL,
    withdrawn   boolean NOT NULL
);
CREATE INDEX square_orders_by_order ON square_orders (order_id);

-- The stock entries that Square last said were sold out.
CREATE TABLE square_sold_out (
    branch_id text NOT NULL REFERENCES branches,
    entry     text NOT NULL,
    PRIMARY KEY (branch_id, entry)
);
