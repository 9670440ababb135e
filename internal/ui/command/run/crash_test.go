package run_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/view/history"
)

// reworked is a run with a rework, a gate that refuses once, a wait for a usage
// limit and guidance. Its agent goes by the iteration alone, and its files by
// the latest, so the run's story is the same however often it is cut short.
const reworked = `
-- ralph.yml --
cli: {backend: claude, permissions: allowlist}
event_loop: {max_iterations: 6, provider_backoff_secs: 0.01, stall_limit: 0}
backpressure:
  gates: [{name: tests, command: test "$(cat $HOME/latest)" != 5 || ! ralph emit human.guidance advice}]
hats:
  planner: {triggers: [task.start], publishes: [planned], max_activations: 1}
  builder: {triggers: [planned, redo], publishes: [built], max_activations: 2}
  reviewer: {triggers: [built], publishes: [redo, LOOP_COMPLETE], max_activations: 2}
-- ../bin/claude --
#!/bin/sh
cat >$HOME/prompt-$RALPH_ITERATION
echo $RALPH_ITERATION | tee -a $HOME/calls work >$HOME/latest
if [ $RALPH_ITERATION = 4 ] && mkdir $HOME/limited 2>/dev/null; then
  echo "{\"type\":\"rate_limit_event\",\"rate_limit_info\":{\"status\":\"rejected\",\"resetsAt\":$(($(date +%s) + 1))}}"
  echo '{"type":"result","is_error":true,"api_error_status":429,"api_error":"usage_limit_reached","result":"Limit"}'
  exit 1
fi
ralph emit $(echo planned built redo built LOOP_COMPLETE LOOP_COMPLETE | cut -d' ' -f$RALPH_ITERATION) "turn $RALPH_ITERATION" >&2
echo '{"type":"result","is_error":false,"result":"ok","total_cost_usd":0.5}'
`

const reworkedStory = ` task.start work
+ planned turn 1
++ built turn 2
+++ redo turn 3
++++ built turn 4
++++++ LOOP_COMPLETE turn 6
`

func journalPath(p *scenario.Project) string {
	paths, _ := filepath.Glob(filepath.Join(p.Dir, ".git/ralph/runs/*/journal.jsonl"))
	if len(paths) == 0 {
		return ""
	}
	return paths[len(paths)-1]
}

func TestACutJournalResumesToTheSameEnding(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, reworked, scenario.FirstCommit)
	p.Contains(p.Sh("ralph run -p work"), "waiting for claude", "refused", "human.guidance")
	whole, err := os.ReadFile(journalPath(p))
	p.Check(err)

	var cuts []int
	for at := range whole {
		if whole[at] == '\n' {
			cuts = append(cuts, at+1)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 8 {
		cuts = append(cuts, cuts[0]+random.IntN(len(whole)-cuts[0]))
	}
	for _, cut := range cuts {
		kept := whole[:bytes.LastIndexByte(whole[:cut], '\n')+1]
		finished := bytes.Count(kept, []byte(`"cost_usd"`))
		p.Check(os.WriteFile(journalPath(p), whole[:cut], 0o600))
		// The turns' logs would tell of a future that the cut has undone.
		p.Sh(fmt.Sprintf("rm -f .git/ralph/runs/*/jobs/*; : >../calls; echo %d >../latest", finished))

		p.Contains(p.Sh("ralph run --continue"), "Completed", "Iterations: 6,", "$3.00")
		if story := story(p); story != reworkedStory {
			t.Errorf("cut at byte %d, the events are:\n%s", cut, story)
		}
		if calls, want := strings.Fields(p.Sh("cat ../calls")), strings.Fields("1 2 3 4 5 6")[finished:]; !slices.Equal(calls, want) {
			t.Errorf("cut at byte %d, the turns taken are %v, want %v", cut, calls, want)
		}
	}
}

func TestKillAtRandomInstants(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			if seed > 0 {
				testkit.Costly(t)
			}
			t.Parallel()
			p := scenario.NewProject(t, reworked, scenario.FirstCommit)
			random := rand.New(rand.NewPCG(seed, 0))
			// Each life may be longer than the last, so that even a slow machine gets there.
			for longest := 60 * time.Millisecond; !liveFor(p, time.Duration(random.Int64N(int64(longest)))); {
				longest += longest / 8
			}
			if story := story(p); story != reworkedStory {
				t.Errorf("the events are:\n%s", story)
			}
			if calls := strings.Fields(p.Sh("cat ../calls")); !slices.IsSorted(calls) {
				t.Errorf("a finished turn was taken again: %v", calls)
			}
			p.Contains(p.Sh("git status --porcelain; git fsck --no-dangling 2>&1"), "?? work\n")
		})
	}
}

// liveFor starts or resumes the run, kills it after a while, and reports whether it completed first.
func liveFor(p *scenario.Project, life time.Duration) bool {
	args := "run -p work"
	if journal, _ := os.ReadFile(journalPath(p)); bytes.ContainsRune(journal, '\n') {
		args = "run --continue"
	}
	cmd, out := p.Start(args)
	defer time.AfterFunc(life, func() { _ = cmd.Process.Kill() }).Stop()
	err := cmd.Wait()
	if cmd.ProcessState.ExitCode() > 0 {
		p.Fatalf("ralph %s: %v\n%s", args, err, out)
	}
	return err == nil
}

// lingering is an agent whose third turn never ends, with a child in a session of its own.
const lingering = `
-- ralph.yml --
cli: {backend: custom, command: agent, prompt_mode: stdin}
hats:
  builder: {triggers: [task.start, again], publishes: [again, LOOP_COMPLETE], max_activations: 3}
-- ../bin/agent --
#!/bin/sh
cat >$HOME/prompt
echo $RALPH_ITERATION >>$HOME/calls
[ $RALPH_ITERATION -lt 3 ] && exec ralph emit again "after $RALPH_ITERATION"
ralph emit LOOP_COMPLETE
if [ -e $HOME/pids ]; then
  alive >$HOME/beside
  exit 0
fi
echo half >half-done
$(command -v setsid) sleep 600 &
echo $$ $! >$HOME/pids.new; mv $HOME/pids.new $HOME/pids
wait
-- ../bin/alive --
#!/bin/sh
for pid in $(cat $HOME/pids); do ps -o stat= -p $pid | grep -v Z; done
exit 0
`

func startLingering(t *testing.T) (*scenario.Project, *os.Process, func() (int, string)) {
	p := scenario.NewProject(t, lingering, scenario.FirstCommit)
	cmd, out := p.Start("run -p work")
	p.Await("test -e ../pids")
	return p, cmd.Process, func() (int, string) {
		_ = cmd.Wait()
		return cmd.ProcessState.ExitCode(), out.String()
	}
}

func TestASignalLeavesNothingRunning(t *testing.T) {
	t.Parallel()
	if signal.Ignored(syscall.SIGHUP) {
		// Under nohup, ralph would inherit that and rightly stay. A handler is not inherited.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	for _, name := range []string{"INT", "TERM", "HUP"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, ralph, wait := startLingering(t)
			p.Sh("kill -" + name + " " + strconv.Itoa(ralph.Pid))
			status, out := wait()
			if alive := p.Sh("alive"); status != 130 || alive != "" {
				t.Errorf("exit status %d, and still running: %q\n%s", status, alive, out)
			}
			p.Contains(out, "Next: ralph run --continue")
			p.Contains(p.Sh("test ! -e .ralph/loop.lock; ralph run --continue"), "Iterations: 3,")
		})
	}
}

func TestResumeAfterKill(t *testing.T) {
	t.Parallel()
	p, ralph, wait := startLingering(t)
	p.Contains(p.Exits(1, "ralph run --continue"), "another run")
	p.Check(ralph.Kill())
	wait()
	p.Contains(p.Sh("ralph loops list"), "crashed")

	p.Contains(p.Sh("ralph run --continue"), "outlived a killed ralph", "Iterations: 3,")
	if got := p.Sh("cat ../beside ../calls"); got != "1\n2\n3\n3\n" {
		t.Errorf("survivors and turns: %q", got)
	}
	p.Contains(p.Sh("cat ../prompt"), "Event: again - after 2", "was interrupted", "half-done")
}

func TestANewRunAfterKillStartsClean(t *testing.T) {
	t.Parallel()
	p, ralph, wait := startLingering(t)
	p.Check(ralph.Kill())
	wait()
	old := strings.TrimSpace(p.Sh("cat .ralph/current-loop-id; touch .ralph/stop-requested; test -e .ralph/loop.lock"))

	p.Contains(p.Sh("ralph run -p other"), "Iterations: 3,")
	if beside := p.Sh("cat ../beside"); beside != "" {
		t.Errorf("a survivor worked beside the new run: %q", beside)
	}
	p.Contains(p.Sh("ralph loops list; ralph events --loop-id "+old), "completed", "crashed", "after 2")
}

func TestDamageIsReportedAndNeverGuessedOver(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, lingering, scenario.FirstCommit)
	p.Exits(2, "ralph run -p work --max-iterations 2")
	whole, err := os.ReadFile(journalPath(p))
	p.Check(err)
	damaged := bytes.Replace(whole, []byte("after 1"), []byte("after 9"), 1)
	p.Check(os.WriteFile(journalPath(p), damaged, 0o600))

	p.Contains(p.Exits(1, "ralph run --continue --max-iterations 9"), "is damaged at line 2")
	if now, _ := os.ReadFile(journalPath(p)); !bytes.Equal(now, damaged) {
		t.Error("the journal was changed")
	}
}

// A limit on the size of a file stands in for a full disk.
func TestAFullDiskStopsTheRunResumably(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, `
-- ralph.yml --
cli: {backend: custom, command: agent}
-- ../bin/agent --
#!/bin/sh
echo $RALPH_ITERATION >work
[ $RALPH_ITERATION != 30 ] || echo LOOP_COMPLETE
`, scenario.FirstCommit)
	p.Contains(p.Exits(1, "ulimit -f 12; ralph run -q -p work"), "cannot write the journal", "Next: ralph run --continue")
	p.Contains(p.Sh("ralph run --continue"), "Iterations: 30,")
}

func TestAWaitOutlastsARestartUntilAPersonLiftsIt(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, strings.Replace(reworked, "+ 1))", "+ 7200))", 1), scenario.FirstCommit)
	cmd, _ := p.Start("run -p work")
	p.Await("grep -q usage_limit .git/ralph/runs/*/journal.jsonl")
	p.Check(cmd.Process.Kill())
	_ = cmd.Wait()

	cmd, _ = p.Start("run --continue >../log")
	p.Await("grep -q 'waiting for claude until .*(1h5' ../log || grep -q '(2h0m0s)' ../log")
	if calls := p.Sh("cat ../calls"); calls != "1\n2\n3\n4\n" {
		t.Errorf("turns taken during the wait: %q", calls)
	}
	p.Sh("ralph retry")
	p.Check(cmd.Wait())
	p.Contains(p.Sh("cat ../prompt-4"), "advice")
}

// story lists the routed events of the latest run, with their iterations.
func story(p *scenario.Project) string {
	var entries []history.EventEntry
	p.Check(json.Unmarshal([]byte(p.Sh("ralph events --format json")), &entries))
	var told strings.Builder
	for _, e := range entries {
		if e.Topic != history.TopicSummary && e.Topic != history.TopicTerminate && e.Topic != "human.guidance" {
			told.WriteString(strings.Repeat("+", e.Iteration) + " " + e.Topic + " " + e.Payload.Text() + "\n")
		}
	}
	return told.String()
}
