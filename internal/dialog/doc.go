// Package dialog runs a call's turns, from words to reply: it has the words
// understood, steps the state machine, carries out its effects, and makes the
// step durable before it lets anything be said. It knows nothing of audio or SQL.
package dialog
