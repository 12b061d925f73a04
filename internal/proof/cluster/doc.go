// Package cluster holds the probes and the fault run: tests that start real
// `voiced serve` processes on a real PostgreSQL and Redis, call them as Twilio
// would, kill and freeze them, and give what was heard and delivered to the auditor.
package cluster
