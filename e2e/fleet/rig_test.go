//go:build e2e

// Package fleet tests the built ralph and ralph-worker with a real Temporal server on loopback.
package fleet

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/temporaltest"
	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestMain(m *testing.M) {
	bin := testkit.Must(os.MkdirTemp("", "ralph-fleet-"))
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s", "-o", bin, "../../cmd/...").CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	m.Run()
	os.RemoveAll(bin)
}

// project takes three turns and $1.50 for each entry. A turn can be taken again, and
// then does the same. Before its work it runs the file $DESK/hook, if there is one.
const project = `
-- ralph.yml --
cli: {backend: claude, permissions: allowlist}
proof: {command: "true"}
hats:
  builder: {triggers: [task.start, more, human.response], publishes: [more, LOOP_COMPLETE]}
-- ../bin/claude --
#!/bin/sh
name=$(basename "$(git branch --show-current)") turn=$RALPH_ITERATION
cat >"$DESK/prompt-$name-$turn"
echo $name $turn $(basename "$HOME") >>"$DESK/turns"
paid() { echo '{"type":"result","is_error":false,"result":"ok","total_cost_usd":0.5}'; }
hold() { echo $$ >"$DESK/new-$$"; mv "$DESK/new-$$" "$DESK/held-$name"; until test -e "$DESK/go"; do sleep 0.1; done; }
test ! -f "$DESK/hook" || . "$DESK/hook"
grep -qsx $turn $name.txt || echo $turn >>$name.txt
if [ $turn -lt 3 ]; then ralph emit more; else ralph emit LOOP_COMPLETE; fi >&2
paid
`

// A rig is a submitter's project, a server and a state remote. The submitter's home is $DESK to every agent.
type rig struct {
	*scenario.Project
	server *temporaltest.Server
}

const submit = `queue run --temporal "$SERVER" --state-remote "$STATE"`

// newRig writes a spec for each name, and adds none.
func newRig(t *testing.T, names string, serverFlags ...string) rig {
	testkit.Need(t, "temporal")
	r := rig{Project: scenario.NewProject(t, project, "for name in "+names+"; do echo Build $name. >$name.md; done; git init -q --bare ../state.git; "+scenario.FirstCommit)}
	r.server = testkit.Must(temporaltest.Start(r.Home, serverFlags...))
	t.Cleanup(r.server.Kill)
	// What a killed process has started may still write in the folder that is to be deleted.
	t.Cleanup(func() { scenario.Poll(func() bool { return !r.anyProcess("environ") }) })
	r.Env = append(r.Env, "DESK="+r.Home, "SERVER="+r.server.Address, "STATE="+filepath.Join(r.Home, "state.git"))
	t.Cleanup(func() {
		if t.Failed() {
			out, _ := r.Command("set +e; tail -n 60 ../*/log ../turns; cat .git/ralph/queue/queue.json").CombinedOutput()
			t.Logf("%s", out)
		}
	})
	return r
}

func (r rig) hook(script string) { testkit.Write(r.T, filepath.Join(r.Home, "hook"), script, 0o644) }

// A machine is a worker with a home, and so a login and a cache, of its own.
type machine struct {
	*exec.Cmd
	ended chan struct{}
}

// worker takes more flags as shell text.
func (r rig) worker(name, flags string) machine {
	home := filepath.Join(r.Home, name)
	r.Check(os.MkdirAll(home, 0o755))
	m := machine{r.Command(`exec ralph-worker --temporal "$SERVER" --allow-remote "$STATE" ` + flags + ` >>log 2>&1`), make(chan struct{})}
	m.Dir, m.Env = home, append(slices.Clone(r.Env), "HOME="+home)
	r.Check(m.Start())
	go func() {
		defer close(m.ended)
		_ = m.Wait()
	}()
	r.Cleanup(func() {
		m.signal(syscall.SIGCONT)
		_ = m.Process.Kill()
	})
	return m
}

// children lists the worker's processes of ralph.
func (m machine) children() (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", m.Process.Pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(text)) {
			pids = append(pids, testkit.Must(strconv.Atoi(word)))
		}
	}
	return pids
}

// signal reaches the worker and its children, as what befalls a machine does. It spares the agents.
func (m machine) signal(s syscall.Signal) {
	if m.Process.Signal(syscall.SIGSTOP) != nil {
		return
	}
	children := m.children()
	_ = m.Process.Signal(s)
	for _, pid := range children {
		_ = syscall.Kill(pid, s)
	}
}

// anyProcess looks for the folder of this test's agent in each process's "cmdline" or "environ".
func (r rig) anyProcess(file string) bool {
	paths, _ := filepath.Glob("/proc/[0-9]*/" + file)
	return slices.ContainsFunc(paths, func(path string) bool {
		text, _ := os.ReadFile(path)
		return strings.Contains(string(text), filepath.Join(r.Home, "bin"))
	})
}

func (r rig) awaitNoAgents() {
	r.Helper()
	r.until("no agent is left", func() bool { return !r.anyProcess("cmdline") })
}

// until is patient enough for a lost worker's timeouts, on a busy machine.
func (r rig) until(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(8 * time.Minute); !holds(); time.Sleep(300 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatal("never true: " + what)
		}
	}
}

func (r rig) await(condition string) {
	r.Helper()
	r.until(condition, func() bool { return r.Command(condition).Run() == nil })
}

// submitAndLeave is a submitter that goes offline once the workers have the queue.
func (r rig) submitAndLeave(flags string) {
	r.Helper()
	cmd, _ := r.Start(submit + " " + flags)
	r.await(`grep -q '"told"' .git/ralph/queue/queue.json`)
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

type listed struct {
	ID, State, Run, Reason, PR string
	CostUSD                    float64 `json:"cost_usd"`
}

func (r rig) list() (entries []listed) {
	r.Helper()
	r.Check(json.Unmarshal([]byte(r.Sh("ralph queue list --format json 2>/dev/null")), &entries))
	return entries
}

// equal runs a script, and compares its words.
func (r rig) equal(script, want string) {
	r.Helper()
	if got := strings.Join(strings.Fields(r.Sh(script)), " "); got != want {
		r.Errorf("%s\ngot  %s\nwant %s", script, got, want)
	}
}

// journal is shell text for the path of an entry's.
func journal(id string) string { return ".git/ralph/parallel/" + id + "/runs/*/journal.jsonl" }
