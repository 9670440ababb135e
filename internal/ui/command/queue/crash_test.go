package queue_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// twoTurns is a project whose entries each take two turns, and commit nothing.
// A turn can be taken again, and then does the same.
const twoTurns = `
-- .gitignore --
.env
-- .env --
-- ralph.yml --
cli: {backend: claude, permissions: allowlist}
proof: {command: sh check.sh}
hats:
  builder: {triggers: [task.start, more], publishes: [more, LOOP_COMPLETE]}
-- check.sh --
test -f .env
-- a.md --
A
-- b.md --
B
-- c.md --
C
-- ../bin/claude --
#!/bin/sh
cat >/dev/null
name=$(basename "$(git branch --show-current)")
echo $name $RALPH_ITERATION >>$HOME/turns
test ! -f $HOME/hook || . $HOME/hook
echo $RALPH_ITERATION >$name.txt
ralph emit $(echo more LOOP_COMPLETE | cut -d' ' -f$RALPH_ITERATION) >&2
echo '{"type":"result","is_error":false,"result":"ok","total_cost_usd":0.5}'
`

type listed struct {
	ID, State, Run, Reason string
	CostUSD                float64 `json:"cost_usd"`
}

func list(p *scenario.Project) (entries []listed) {
	p.Helper()
	p.Check(json.Unmarshal([]byte(p.Sh("ralph queue list --format json")), &entries))
	return entries
}

// With RALPH_TEST_ALL, QUEUE_SEEDS=N tries more.
func TestKillAtRandomInstants(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.ParseUint(os.Getenv("QUEUE_SEEDS"), 10, 32)
	for seed := range max(2, seeds) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			if seed > 0 {
				testkit.Costly(t)
			}
			t.Parallel()
			p, random := scenario.NewProject(t, twoTurns, scenario.FirstCommit), rand.New(rand.NewPCG(seed, 0))
			p.Sh("echo mine >>check.sh")
			killUntilDone(p, random, "queue add a.md b.md --stack")
			p.Sh("ralph queue add c.md")
			killUntilDone(p, random, "queue run --jobs 2")
			// A worker that outlived its driver may still have been removing its copy.
			p.Await("ralph queue run && test ! -e ../*.ralph-worktrees")
			entries := list(p)
			for _, e := range entries {
				if runs := p.Sh("ls .git/ralph/parallel/" + e.ID + "/runs/*/journal.jsonl | xargs grep -l started"); e.State != "done" || e.CostUSD < 1 || strings.Count(runs, "\n") != 1 {
					t.Errorf("%+v, with the runs:\n%s", e, runs)
				}
			}
			got := p.Sh(`git for-each-ref --format='%(refname:short)' refs/heads; git worktree list | wc -l | tr -d ' '; git status --porcelain
				git log --format=%s --name-only main..ralph/b main..ralph/c | LC_ALL=C sort | grep .; git show ralph/b:a.txt ralph/b:b.txt ralph/c:c.txt
				for name in a b c; do grep $name ../turns | uniq; done; git fsck --no-dangling 2>&1`)
			want := "main\nralph/a\nralph/b\nralph/c\n1\n M check.sh\n" +
				"A\nB\nC\na.txt\nb.txt\nc.txt\n2\n2\n2\na 1\na 2\nb 1\nb 2\nc 1\nc 2\n"
			if got != want || len(entries) != 3 {
				t.Errorf("of %d entries, got:\n%s\nwant:\n%s", len(entries), got, want)
			}
		})
	}
}

// killUntilDone starts a command again and again, and kills it, or it and its
// workers. Each life may be longer than the last, so that even a slow machine gets there.
func killUntilDone(p *scenario.Project, random *rand.Rand, args string) {
	for longest := 60 * time.Millisecond; ; longest += longest / 8 {
		var out bytes.Buffer
		cmd := p.Command("exec ralph " + args)
		cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &out, &out, &syscall.SysProcAttr{Setpgid: true}
		p.Check(cmd.Start())
		victim := cmd.Process.Pid * []int{1, -1, -1}[random.IntN(3)]
		timer := time.AfterFunc(time.Duration(random.Int64N(int64(longest))), func() { _ = syscall.Kill(victim, syscall.SIGKILL) })
		err := cmd.Wait()
		if timer.Stop(); cmd.ProcessState.ExitCode() > 0 {
			p.Fatalf("ralph %s: %v\n%s", args, err, &out)
		} else if err == nil {
			return
		}
	}
}

func TestNothingRunsWithoutTheQueue(t *testing.T) {
	t.Parallel()
	for signal, status := range map[syscall.Signal]int{syscall.SIGKILL: -1, syscall.SIGTERM: 130} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			p := scenario.NewProject(t, twoTurns, scenario.FirstCommit)
			p.Sh(`echo 'echo $$ >$HOME/new; mv $HOME/new $HOME/pid; exec sleep 600' >../hook; ralph queue add a.md b.md`)
			cmd, out := p.Start("queue run")
			p.Await("test -e ../pid")
			p.Check(cmd.Process.Signal(signal))
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != status {
				t.Errorf("exit status %d, want %d\n%s", cmd.ProcessState.ExitCode(), status, out)
			}
			p.Await("! kill -0 $(cat ../pid) && ralph queue list | grep '2 queued'")
			if turns := testkit.Read(t, p.Home+"/turns"); turns != "a 1\n" {
				t.Errorf("the turns are:\n%s", turns)
			}
		})
	}
}

func TestAnEntryThatKillsItsProcessFailsAlone(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, twoTurns, scenario.FirstCommit)
	p.Sh(`echo 'test $name != a || { kill -9 $(cut -d, -f1 .ralph/loop.lock | cut -d: -f2); exit; }' >../hook; ralph queue add a.md b.md`)
	p.Contains(p.Exits(1, "ralph queue run"), "its process died 3 times", "1 done, 1 failed")
}
