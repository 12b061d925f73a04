-- Finds the ticket numbers that are still in use, whatever day they are of.

-- +goose Up

CREATE INDEX orders_open_numbers ON orders (branch_id, number) WHERE status IN ('pending', 'new', 'preparing', 'ready');
