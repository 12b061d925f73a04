-- +goose Up

-- The cap on a number's open orders counts those that wait too, and orders_open leaves them out.
CREATE INDEX orders_pending ON orders (branch_id) WHERE status = 'pending';
