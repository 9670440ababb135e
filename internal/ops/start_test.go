package ops_test

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/view/history"
)

func TestStartTakesAllFromTheCallerAndTheRequest(t *testing.T) {
	p := newProject(t)
	p.sh("mv ralph.yml night.yml; mkdir ../.ralph; echo 'event_loop: {max_iterations: 7}' >../.ralph/config.yml")
	p.Config = "night.yml"
	o := &observer{}
	s := testkit.Must(p.Start(t.Context(), ops.Request{
		Config: ops.Config{Params: []string{"colour=red"}}, PromptFile: "docs/spec.md", Auto: new(true), Output: ops.Quiet,
	}, o))
	outcome := testkit.Must(s.Drive(t.Context(), ops.Attendance{}))
	past := replay(t, s.Run, nil)
	equal(t, []any{outcome.Reason, past.Loop.Run().Prompt, past.Loop.Workflow().ParamValues()["colour"], status(s.Run).MaxIterations, past.Setup.Version},
		[]any{eventloop.Completed, "Paint it.\n", "red", 7, "1.2.3"})
	equal(t, past.Setup.Flags, journal.Flags{Quiet: true})
	equal(t, o.seen, []string{"ending completed"})
	equal(t, s.Run.Live(), false)
}

func TestPathsClimbFromWhereALinkPoints(t *testing.T) {
	p := newProject(t)
	p.sh("mkdir ../links; ln -s ../shed/docs ../links/docs")
	p.Dir = filepath.Join(p.Home, "links", "docs")
	workflow, err := p.Inspect(ops.Config{Configs: []string{"../ralph.yml"}}, nil)
	testkit.Check(t, err)
	equal(t, len(workflow.Hats), 3)
}

func TestContinueKeepsWhatIsNotGivenAgain(t *testing.T) {
	p := newProject(t)
	run, _ := p.drive(ops.Request{Prompt: "Build", Output: ops.Verbose}, eventloop.Waiting)
	p.sh("echo 'broken: [' >ralph.yml")
	again := continued(run)
	equal(t, p.Flags(again), journal.Flags{Verbose: true})
	p.drive(again, eventloop.Waiting)

	again.Output, again.Auto, again.Prompt = ops.Normal, new(true), "Build it well"
	p.drive(again, eventloop.Completed)
	past := replay(t, run, nil)
	equal(t, past.Setup.Flags, journal.Flags{})
	equal(t, past.Loop.Run().Prompt, "Build it well")

	s := testkit.Must(p.Start(t.Context(), continued(run), &observer{}))
	equal(t, s.Over, true)
	equal(t, testkit.Must(s.Drive(t.Context(), ops.Attendance{})).Reason, eventloop.Completed)
	equal(t, replay(t, run, nil).Seq, past.Seq)
}

func TestContinueGrantsAndRefusals(t *testing.T) {
	p := newProject(t)
	run := p.asking()
	redo := ops.Reply{Words: []string{"redo"}}
	testkit.Must(run.Answer(redo))
	p.drive(continued(run), eventloop.Waiting)
	testkit.Must(run.Answer(redo))
	p.drive(continued(run), eventloop.MaxActivations)

	// A refusal frees the working tree.
	again := continued(run)
	again.Workflow = "gone.yml"
	refused(t, errOf(p.Start(t.Context(), again, &observer{})), "gone.yml")

	again = continued(run)
	again.Continue.Grants = map[string]int{"builder": 1}
	p.drive(again, eventloop.Waiting)
	equal(t, status(run).Iterations, 3)
}

func TestExclusiveWaitsForTheCheckout(t *testing.T) {
	p := newProject(t)
	o := &observer{waiting: p.occupy().Release}
	s := testkit.Must(p.Start(t.Context(), ops.Request{Prompt: "Build", Exclusive: true}, o))
	testkit.Must(s.Drive(t.Context(), ops.Attendance{}))
	equal(t, s.Run.Workspace.Root, p.Dir)
}

func TestPreviewShowsWhatWouldStopARun(t *testing.T) {
	p := newProject(t)
	preview := testkit.Must(p.Preview(ops.Request{Config: ops.Config{Configs: []string{"cli.command=./gone"}}}, nil))
	refused(t, preview.NoPrompt, "does not exist")
	refused(t, preview.Refusal, "gone")
	if preview.Hat != "builder" || !strings.Contains(preview.Prompt, "(the prompt)") {
		t.Errorf("%s would get %s", preview.Hat, preview.Prompt)
	}
	refused(t, errOf(p.Preview(ops.Request{PromptFile: "gone.md"}, nil)), "gone.md")
	p.sh("test ! -e .ralph; test ! -e .git/ralph")
}

func TestDetachHandsOverTheRequest(t *testing.T) {
	p := newProject(t)
	// It is more than a socket or an argument holds.
	prompt := "Build " + strings.Repeat("é", 1<<19)
	p.sh(`sed 's/triggers: \[built\]/triggers: [built, ask.first]/; s/starting_event: work.start/starting_event: ask.first/; s/\[work.start, /[/' ralph.yml >../asks.yml`)
	child := p.live(ops.Request{Config: ops.Config{Configs: []string{"../asks.yml"}}, Prompt: prompt, Wait: new(true)})
	await(t, *child.Run, history.Waiting)
	equal(t, replay(t, *child.Run, nil).Loop.Run().Prompt == prompt, true)
	child.Interrupt()
	equal(t, child.Wait(), eventloop.Interrupted.ExitCode())
}

func TestDetachPassesOnAnEarlyFailure(t *testing.T) {
	var said bytes.Buffer
	child := testkit.Must(newProject(t).Detach(t.Context(), ops.Request{PromptFile: "gone.md"}, false, ops.Streams{Err: &said}))
	if status := child.Wait(); child.Run != nil || status != 1 || !strings.Contains(said.String(), "gone.md does not exist") {
		t.Errorf("the run is %v, the status %d, and it said %q", child.Run, status, said.String())
	}
}

func TestPreflightRehearsesOnlyWhatPasses(t *testing.T) {
	p := newProject(t)
	checks := ops.Checks{Only: []string{"git"}}
	equal(t, testkit.Must(p.Preflight(checks, nil)).Passed, true)
	checks.Strict = true // notes.txt is uncommitted
	equal(t, testkit.Must(p.Preflight(checks, nil)).Passed, false)

	p.sh("echo 'broken: [' >ralph.yml")
	found := testkit.Must(p.Preflight(ops.Checks{}, nil))
	found.Examine(t.Context())
	if err := found.Rehearse(t.Context(), nil); !errors.Is(err, ops.ErrNotRehearsed) || len(found.Checks) != 1 || found.Workflow != nil {
		t.Errorf("a rehearsal gave %v, after %+v", err, found.Checks)
	}
}
