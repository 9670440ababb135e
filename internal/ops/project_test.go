package ops_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// TestMain also plays a detached child.
func TestMain(m *testing.M) {
	if child := testkit.Must(ops.Detached()); child != nil {
		os.Exit(serve(child))
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": os.TempDir(),
		"GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.com",
		// Any operation that heeded the environment would fail on these.
		"RALPH_WORKSPACE_ROOT": "/no/such/folder", "RALPH_CONFIG": "/no/such/file.yml", "RALPH_EVENTS_FILE": "/no/such/outbox",
	} {
		os.Setenv(name, value)
	}
	os.Exit(m.Run())
}

func serve(child *ops.Child) int {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	s, err := child.Caller.Start(ctx, child.Request, &observer{})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	underway := func() { _ = child.Leave(s.Run) }
	return testkit.Must(s.Drive(ctx, ops.Attendance{Person: child.Watched, Underway: underway})).Reason.ExitCode()
}

const settings = `version: 1
cli: {backend: custom, command: ./agent}
params: {colour: green}
event_loop: {starting_event: work.start}
backpressure:
  gates: [{name: tests, command: test ! -e broken}]
hats:
  builder: {triggers: [work.start, redo], publishes: [built], max_activations: 2, instructions: Build.}
  owner:
    triggers: [built]
    ask: {question: "Ship it?", choices: {approved: {}, redo: {}}, auto: approved}
  finish:
    triggers: [approved]
    run: {command: git add ./*.work && git commit -qm Work, ok: LOOP_COMPLETE}
`

// The agent does what words in its prompt say.
const agent = `#!/bin/sh
case "$*" in *HOLD*) while [ -d "%[1]s" ]; do sleep 0.1; done ;; esac
case "$*" in *QUOTA*) mkdir "%[1]s/limited" && echo 'usage limit, try again in 3h' >&2 && exit 1 ;; esac
echo "turn $RALPH_ITERATION" >>"$RALPH_LOOP_ID.work"
echo '{"topic": "built"}' >>"$RALPH_EVENTS_FILE"
`

// A project is a repository, and the person who works in it.
type project struct {
	ops.Caller
	t *testing.T
}

func newProject(t *testing.T) project {
	home := testkit.Must(filepath.EvalSymlinks(t.TempDir()))
	p := project{ops.Caller{Dir: filepath.Join(home, "shed"), Home: home, Version: "1.2.3"}, t}
	testkit.Write(t, p.path("agent"), fmt.Sprintf(agent, home), 0o755)
	for name, text := range map[string]string{"ralph.yml": settings, ".gitignore": ".env\n", ".env": "KEY=1\n", "docs/spec.md": "Paint it.\n"} {
		testkit.Write(t, p.path(name), text, 0o644)
	}
	p.sh("git init -q -b main && git add -A && git commit -qm First && echo mine >notes.txt")
	return p
}

func (p project) path(name string) string { return filepath.Join(p.Dir, name) }

func (p project) sh(script string) {
	p.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = p.Dir
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// drive takes a request to the wanted ending in this process.
func (p project) drive(r ops.Request, want eventloop.Reason) (ops.Run, ops.Outcome) {
	p.t.Helper()
	s, err := p.Start(p.t.Context(), r, &observer{})
	testkit.Check(p.t, err)
	outcome, err := s.Drive(p.t.Context(), ops.Attendance{})
	if err != nil || outcome.Reason != want {
		p.t.Fatalf("the run ended with %+v and the error %v, want %s", outcome.Ending, err, want)
	}
	return s.Run, outcome
}

// asking returns a run that has stopped for an answer.
func (p project) asking() ops.Run {
	p.t.Helper()
	run, _ := p.drive(ops.Request{Prompt: "Build"}, eventloop.Waiting)
	return run
}

func (p project) completed() ops.Run {
	p.t.Helper()
	run, _ := p.drive(ops.Request{Prompt: "Build", Auto: new(true)}, eventloop.Completed)
	return run
}

func continued(run ops.Run) ops.Request { return ops.Request{Continue: &ops.Continuation{Run: run.ID}} }

// live returns a run that another process is driving.
func (p project) live(r ops.Request) *ops.Process {
	p.t.Helper()
	child, err := p.Detach(p.t.Context(), r, false, ops.Streams{Err: os.Stderr})
	if err != nil || child.Run == nil {
		p.t.Fatalf("the run is not under way: %v", err)
	}
	p.t.Cleanup(func() {
		child.Interrupt()
		child.Wait()
	})
	return child
}

// occupy makes the checkout busy.
func (p project) occupy() *workspace.Lock {
	return testkit.Must(testkit.Must(p.Project()).Lock(p.t.Context(), false))
}

func status(run ops.Run) history.Status { return testkit.Must(run.Status(time.Now())).Status }

// await follows a live run until it is in a state.
func await(t *testing.T, run ops.Run, want history.State) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	testkit.Check(t, run.Follow(ctx, nil, func(r *history.Run) bool { return r.State() != want && r.Live }))
	equal(t, status(run).State, want)
}

func replay(t *testing.T, run ops.Run, visit func(journal.Step)) (past *history.Run) {
	t.Helper()
	testkit.Check(t, run.Follow(t.Context(), visit, func(r *history.Run) bool {
		past = r
		return false
	}))
	return past
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", err, want)
	}
}

func errOf[T any](_ T, err error) error { return err }

// An observer lists what it is shown, but for steps and activity.
type observer struct {
	seen    []string
	waiting func()
}

func (o *observer) see(words ...string) { o.seen = append(o.seen, strings.Join(words, " ")) }

func (*observer) Step(journal.Step)                           {}
func (*observer) Activity(eventloop.StartTurn, stream.Record) {}
func (o *observer) Notice(text string)                        { o.see("notice", text) }
func (o *observer) Chose(text string)                         { o.see("chose", text) }
func (o *observer) Warned(ops.Warning)                        { o.see("warned") }
func (o *observer) Waiting(*workspace.BusyError)              { o.waiting() }
func (o *observer) Merged(m ops.Merge)                        { o.see("merged", string(m.Parallel.Merge)) }

func (o *observer) Diverted(*workspace.BusyError, *workspace.Workspace) { o.see("diverted") }

func (o *observer) Ending(_ *eventloop.Loop, e eventloop.Ending, _ history.Totals, _ report.Closing) {
	o.see("ending", string(e.Reason))
}
