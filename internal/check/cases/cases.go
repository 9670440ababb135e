// Package cases unit-tests workflows. A case scripts what hats, gates and
// people do, drives the real step with it, and asserts the trace and the
// ending. No process is started.
package cases

import (
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/phrase"
)

type node = yamltree.Node

// Suffix ends the name of a file of cases: NAME.test.yml tests NAME.yml.
const Suffix = ".test.yml"

// A Case is one scripted run.
type Case struct {
	Name string

	file     *File
	workflow *hats.Workflow
	started  eventloop.Started
	// assume is not nil in a case that runs as a sketch, without payloads.
	assume []string
	steps  []step
	// replies holds the case's own standing replies, then the file's.
	replies []map[actor][]reply
	// payloads stands in for a payload that a reply leaves out.
	payloads map[string]eventloop.Payload
	expect   expectation
}

// An actor is a hat, or one of the words below, perhaps in one item only.
type actor struct{ name, item string }

// The actors that are no hats. The first three reply to the loop's requests.
const (
	gates    = "/gates"
	merge    = "/merge"
	worktree = "/worktree"

	guidance = "/guidance"
	withdraw = "/withdraw"
	inject   = "/emit"
	pause    = "/pause"
	stop     = "/stop"
	resume   = "/resume"
)

func (a actor) String() string { return a.name + phrase.After("@", a.item) }

// A step happens once, in its turn. It is a reply, or an input that nobody asked for.
type step struct {
	actor
	reply
	input eventloop.Input
}

// A reply is how a job ends or a question is answered.
type reply struct {
	at       *node
	finished eventloop.Finished
	answer   eventloop.Answer
	// waits leaves a question open.
	waits bool
	// takes is how long the job runs, and retry how long its trouble lasts.
	takes, retry time.Duration
}

// An expectation holds the assertions of a case, each as it was written.
type expectation struct {
	at *node
	// Any of these may be nil.
	trace, never, shown, ending, exit, hat, detail, turns *node
}
