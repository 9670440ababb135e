package run_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// watchedProject's agents each wait for a file. The second does its work only once it is steered.
var watchedProject = map[string]string{
	"PROMPT.md": "Paint the shed\n",
	"ralph.yml": `version: 1
cli: {backend: script, script: agent.yml}
event_loop: {starting_event: work.start}
hats:
  planner: {triggers: [work.start], publishes: [planned], max_activations: 2, instructions: Plan.}
  owner: {triggers: [planned], ask: {question: 'Which colour?', choices: {paint.red: {}, paint.green: {}}}}
  painter: {triggers: [paint.*], publishes: [LOOP_COMPLETE], instructions: Paint.}
`,
	"agent.yml": `planner:
  - {say: Measuring the walls., run: sh hold.sh planner, emit: planned}
painter:
  - {prompt: Use two coats, say: Two coats it is., run: sh hold.sh painter, emit: LOOP_COMPLETE}
`,
	"hold.sh": `until [ -e "$1.go" ] || [ ! -e hold.sh ]; do sleep 0.1; done`,
}

func (t *terminal) runSays(pattern string) {
	t.Helper()
	t.await(pattern, func() string { return t.run("ralph", "loops", "list") + t.run("ralph", "events") })
}

func TestTUIAttachSteerAnswerDetach(t *testing.T) {
	t.Parallel()
	term := newTerminal(t, watchedProject)
	term.run("ralph", "run", "--background", "--wait")
	if out, err := term.command("ralph", "tui").CombinedOutput(); err == nil || !strings.Contains(string(out), "needs a terminal") {
		t.Errorf("with no terminal: %v: %s", err, out)
	}

	term.enter("ralph tui; echo exit $?")
	term.shows(`RUNNING +Paint the shed`, `● planner +1/2`, `Measuring the walls\.`, `q detach`)
	term.tmux("resize-window", "-x", "120", "-y", "30")
	term.shows(`^╰[─╯╰]{119}\n q detach`)
	term.press("s")
	term.enter("Use two coats")
	term.shows(`Every later turn will see that`)
	term.press("p")
	term.shows(`PAUSED`)
	term.press("p")
	term.shows(`RUNNING`)

	term.write("planner.go", "")
	term.shows(`WAITING`, `Which colour\?`, `2 paint.green`)
	term.press("a")
	term.enter("blue")
	term.shows(`"blue" is not one of the choices`)
	term.press("a")
	term.enter("2")
	term.shows(`Two coats it is\.`)

	term.press("C-c")
	term.shows(`goes on in the background`, `watch: ralph tui`, `^exit 0`)
	term.restored()
	term.write("painter.go", "")
	term.runSays(`(?s)completed.*paint\.green`)

	term.enter("NO_COLOR=1 ralph tui --color always")
	term.shows(`COMPLETED`, `Next: ralph report`)
	if screen := term.tmux("capture-pane", "-pe"); colour.MatchString(screen) {
		t.Errorf("colour in spite of NO_COLOR:\n%q", screen)
	}
}

var colour = regexp.MustCompile(`\x1b\[([0-9]+;)*3[0-8][;m]`)

func TestRunOnATerminal(t *testing.T) {
	t.Parallel()
	term := newTerminal(t, watchedProject)
	start := func(line string) {
		term.enter("clear; " + line + "; echo exit $?")
		term.shows(`RUNNING`, `Measuring the walls\.`)
	}
	term.enter("ralph run -P missing.md; echo exit $?")
	term.shows(`missing.md does not exist`, `^exit 1$`)

	start("ralph run")
	if screen := term.tmux("capture-pane", "-pe"); !colour.MatchString(screen) {
		t.Errorf("no colour in\n%q", screen)
	}
	term.press("C-c")
	term.shows(`^Stopped \(interrupted\)`, `^Next: ralph run --continue`, `^exit 130$`)
	term.restored()

	start("ralph run --continue")
	term.press("x")
	term.press("!")
	term.shows(`^Stopped \(stopped\)`, `^exit 1$`)

	start("ralph run --continue")
	term.press("q")
	term.shows(`goes on in the background`, `^exit 0$`)
	term.run("ralph", "stop", "--now")

	// A closed terminal leaves the run to stay for its answer, and to complete.
	start("ralph run --continue")
	term.tmux("kill-server")
	term.write("planner.go", "")
	term.write("painter.go", "")
	term.run("ralph", "emit", "human.guidance", "Use two coats")
	term.runSays(`planned`)
	term.run("ralph", "answer", "1")
	term.runSays(`completed`)
}

func TestRunOnATerminalEndsWithItsRun(t *testing.T) {
	t.Parallel()
	term := newTerminal(t, watchedProject)
	term.write("planner.go", "")
	term.write("painter.go", "")
	term.run("ralph", "emit", "human.guidance", "Use two coats")
	term.enter("ralph run; echo exit $?")
	term.shows(`Which colour\?`, `a answer`)
	term.press("a")
	term.enter("paint.red")
	term.shows(`^Completed: painter published`, `^Next: ralph report`, `^exit 0$`)
	term.restored()
}

// BenchmarkIdleTUI watches a silent turn. Its first minute costs most, since the seconds are shown.
func BenchmarkIdleTUI(b *testing.B) {
	term := newTerminal(b, watchedProject)
	term.run("ralph", "run", "--background")
	term.enter("exec ralph tui")
	term.shows(`Measuring the walls\.`)
	pid := strings.TrimSpace(term.tmux("display-message", "-p", "#{pane_pid}"))
	before := processorTime(b, pid)
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(100*(processorTime(b, pid)-before).Seconds()/b.Elapsed().Seconds(), "%core")
}

func processorTime(b *testing.B, pid string) (total time.Duration) {
	threads, _ := filepath.Glob("/proc/" + pid + "/task/*/schedstat")
	if threads == nil {
		b.Skip("this needs Linux's /proc")
	}
	for _, thread := range threads {
		stat, _ := os.ReadFile(thread)
		first, _, _ := strings.Cut(string(stat), " ")
		nanoseconds, _ := strconv.ParseInt(first, 10, 64)
		total += time.Duration(nanoseconds)
	}
	return total
}
