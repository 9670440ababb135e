package run_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const nineIsolatedItems = `version: 1
hats:
  each:
    triggers: [task.start]
    for_each: {items: 1..9, concurrency: 3, isolate: true, start: item.start, ok: [item.done], done: LOOP_COMPLETE}
  work:
    triggers: [item.start]
    run:
      command: unset GIT_TRACE; sleep 2; touch "$RALPH_ITEM"; git add .; git commit -qm "Add $RALPH_ITEM"
      ok: item.done
`

// BenchmarkNineIsolatedItems would take 6 s if worktrees and merges were free.
// On a busy machine, go by the CPU time and the number of git processes.
func BenchmarkNineIsolatedItems(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		dir, trace := b.TempDir(), filepath.Join(b.TempDir(), "trace")
		shell := func(script string, env ...string) *os.ProcessState {
			cmd := exec.Command("sh", "-ec", script)
			cmd.Dir, cmd.Env = dir, append(env, "PATH="+os.Getenv("PATH"), "HOME="+dir, "GIT_CONFIG_NOSYSTEM=1")
			if out, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("%s: %v\n%s", script, err, out)
			}
			return cmd.ProcessState
		}
		shell(`printf %s "$WORKFLOW" >ralph.yml; git init -q; git config user.name Test; git config user.email test@example.com
			git add .; git commit -qm First`, "WORKFLOW="+nineIsolatedItems)
		b.StartTimer()
		run := shell("ralph run -q -p go", "GIT_TRACE="+trace)
		b.StopTimer()
		shell(`test "$(git rev-list --count HEAD)" = 10`)
		calls, err := os.ReadFile(trace)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(bytes.Count(calls, []byte("trace: built-in: "))), "git-processes")
		b.ReportMetric((run.UserTime() + run.SystemTime()).Seconds(), "cpu-s")
		b.StartTimer()
	}
}
