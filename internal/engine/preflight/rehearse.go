package preflight

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/gates"
	"github.com/ralph/ralph/internal/engine/host"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/plain"
)

const (
	rehearsalTopic   = "rehearsal.done"
	rehearsalTimeout = 3 * time.Minute
	rehearsalPrompt  = `This is a check of your tools, not a task. Read nothing. Do these two things, then stop.
1. Write the word ready to the file %s in the current folder.
2. Run this in the shell: ralph emit ` + rehearsalTopic + "\n"
)

// A stage is the scratch copy that a rehearsal takes place in.
type stage struct {
	Subject
	scratch *workspace.Workspace
	env     *jobenv.Env
	tooBig  []string
}

// Rehearse runs each gate once and gives each backend one tiny turn, in a
// scratch copy of the workspace. It tells progress what it is about to do.
func Rehearse(ctx context.Context, s Subject, progress func(string)) (results []CheckResult, err error) {
	dir, err := os.MkdirTemp("", "ralph-rehearsal-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = files.RemoveTree(dir) }()
	st, err := newStage(s, dir)
	if err != nil {
		return nil, err
	}
	for _, gate := range s.Workflow.Backpressure.Gates {
		progress("running the gate " + gate.Name)
		results = append(results, st.gate(ctx, gate))
	}
	for i, use := range usesOf(s) {
		progress("rehearsing " + use.label())
		results = append(results, st.turn(ctx, i+1, use))
	}
	return results, ctx.Err()
}

func newStage(s Subject, dir string) (st *stage, err error) {
	st = &stage{Subject: s}
	if st.scratch, st.tooBig, err = s.Workspace.CopyTo(dir); err != nil {
		return nil, err
	}
	run, err := st.scratch.NewRun("rehearsal", time.Now())
	if err != nil {
		return nil, err
	}
	st.env, err = jobenv.New(st.scratch, run, s.Workflow)
	return st, err
}

// gate only warns of a gate that fails, as it may until the work is done.
func (st *stage) gate(ctx context.Context, gate hats.Gate) CheckResult {
	r := CheckResult{Name: "gate:" + gate.Name, Label: "Gate", Status: Pass}
	verdict, err := gates.Against(st.env, st.scratch.Root, "HEAD").Run(ctx, []hats.Gate{gate})
	switch err := errors.Join(err, ctx.Err()); {
	case err != nil:
		r.say(Fail, "%v", err)
	case proc.NotStarted(verdict.Ran[0].Exit):
		r.say(Fail, "%s", verdict.Failure)
	case verdict.Failure != "":
		r.say(Warn, "%s\nThe run cannot complete until it passes.", verdict.Failure)
	}
	if r.Status != Pass && len(st.tooBig) > 0 {
		r.say(Warn, "These ignored folders were too big for the scratch copy: %s", strings.Join(st.tooBig, ", "))
	}
	return r
}

func (st *stage) turn(ctx context.Context, id int, u use) CheckResult {
	r := CheckResult{Name: "rehearse:" + u.label(), Label: "Rehearsal", Status: Pass}
	if u.agent.Label() == "scripted" {
		r.say(Pass, "a script needs no rehearsal")
		return r
	}
	file := "rehearsal-" + strings.ToLower(rand.Text()[:6]) + ".txt"
	turn := eventloop.StartTurn{Backend: u.anchored(), Permit: eventloop.Permit{Topics: []string{rehearsalTopic}}}
	turn.ID, turn.Hat = id, u.hat
	result, events, err := host.Rehearse(ctx, st.scratch, st.env, st.Workflow, turn, fmt.Sprintf(rehearsalPrompt, file), rehearsalTimeout)
	_, unwritten := os.Stat(st.scratch.Path(file))
	emitted := slices.ContainsFunc(events, func(e eventloop.Event) bool { return e.Topic == rehearsalTopic })
	switch {
	case err != nil:
		r.say(Fail, "%v", err)
	case result.Failure != nil:
		r.say(u.severity, "%s: %s", result.Failure.Class, result.Failure.Message)
	case unwritten != nil:
		r.say(u.severity, "it answered, but wrote no file: check its `permissions` and `wrapper`")
	case !emitted:
		r.say(u.severity, "it wrote a file, but no `ralph emit` arrived: it needs a shell, $RALPH_BIN, and the right to write in %s", workspace.OutboxDir)
	default:
		r.say(Pass, "it answered, wrote a file and emitted")
	}
	if len(result.Denied) > 0 {
		r.say(Warn, "it was denied the use of %s", strings.Join(result.Denied, ", "))
	}
	if r.Status != Pass && result.Failure == nil && result.Final != "" {
		r.say(Warn, "it said: %s", plain.Line(result.Final, 300))
	}
	if cost, _ := u.agent.Cost(result.Usage, st.Workflow.Prices); cost > 0 {
		r.say(Pass, "the turn cost $%.4f", cost)
	}
	return r
}
