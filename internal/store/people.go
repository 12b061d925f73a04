package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// Person is a member of staff who signs in with a password.
type Person struct {
	ID, Email, Name string
	// Password is the hash.
	Password string
	// Roles is by branch.
	Roles map[string]string
}

// The errors of people.
var (
	ErrNoPerson   = errors.New("no such person")
	ErrEmailTaken = errors.New("that email already has an account")
)

const selectPeople = `SELECT p.id, p.email, p.name, p.password, (SELECT json_object_agg(branch_id, role) FROM roles WHERE actor = p.id) FROM people p WHERE `

// PersonByEmail finds a person by an email in lower case.
func (s *Store) PersonByEmail(ctx context.Context, email string) (Person, error) {
	rows, _ := s.pool.Query(ctx, selectPeople+`p.email = $1`, cleanText(email)) // the rows hold the error
	return one[Person](rows, ErrNoPerson)
}

// Person finds a person by id.
func (s *Store) Person(ctx context.Context, id string) (Person, error) {
	return readPerson(ctx, s.pool, id)
}

// LockPerson returns a person, whose password and roles then stay as they are until the transaction ends.
// Take a branch's lock first.
func (t *Tx) LockPerson(ctx context.Context, id string) (Person, error) {
	if _, err := t.tx.Exec(ctx, `SELECT FROM people WHERE id = $1 FOR NO KEY UPDATE`, cleanText(id)); err != nil {
		return Person{}, err
	}
	return readPerson(ctx, t.tx, id)
}

func readPerson(ctx context.Context, q querier, id string) (Person, error) {
	rows, _ := q.Query(ctx, selectPeople+`p.id = $1`, cleanText(id)) // the rows hold the error
	return one[Person](rows, ErrNoPerson)
}

// People returns those who have a role at a branch, by name.
func (s *Store) People(ctx context.Context, branchID string) ([]Person, error) {
	rows, _ := s.pool.Query(ctx, selectPeople+`p.id IN (SELECT actor FROM roles WHERE branch_id = $1) ORDER BY lower(p.name), p.id`, cleanText(branchID)) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Person])
}

// AddPerson stores a person, with no roles.
func (t *Tx) AddPerson(ctx context.Context, p Person) error {
	_, err := t.tx.Exec(ctx, `INSERT INTO people (id, email, name, password) VALUES ($1, $2, $3, $4)`, p.ID, cleanText(p.Email), cleanText(p.Name), p.Password)
	if sqlState(err) == uniqueViolation {
		return ErrEmailTaken
	}
	return err
}

// SetPassword replaces a person's password, and ends their sessions and resets.
func (t *Tx) SetPassword(ctx context.Context, personID, hash string) error {
	var batch pgx.Batch
	batch.Queue(`UPDATE people SET password = $2 WHERE id = $1`, personID, hash)
	batch.Queue(`DELETE FROM credentials WHERE actor = $1`, personID)
	batch.Queue(`DELETE FROM passes WHERE person = $1`, personID)
	return t.tx.SendBatch(ctx, &batch).Close()
}

// SetRole gives a person a role at a branch, or with an empty one takes theirs
// away. It withdraws the passes that they made for the branch. It withdraws their
// resets too, which were allowed in view of the roles that they had.
func (t *Tx) SetRole(ctx context.Context, personID, branchID, role string) error {
	if err := t.roomIn(ctx, branchID, `roles WHERE branch_id = $1 AND actor <> $2`, personID); err != nil {
		return err
	}
	var batch pgx.Batch
	batch.Queue(`DELETE FROM roles WHERE actor = $1 AND branch_id = $2`, personID, branchID)
	batch.Queue(`INSERT INTO roles (actor, branch_id, role) SELECT $1, $2, $3 WHERE $3 <> ''`, personID, branchID, role)
	batch.Queue(`DELETE FROM passes WHERE person = $1 OR made_by = $1 AND (branch_id = $2 OR kind = $3)`, personID, branchID, Reset)
	return t.tx.SendBatch(ctx, &batch).Close()
}

// CountRole counts the people who have a role at a branch.
func (t *Tx) CountRole(ctx context.Context, branchID, role string) (count int, err error) {
	err = t.tx.QueryRow(ctx, `SELECT count(*) FROM roles WHERE branch_id = $1 AND role = $2`, branchID, role).Scan(&count)
	return count, err
}
