package judge_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/tools/prove"
)

// TestInARun proves the scopes of a run, with the context that a run hat gets.
func TestInARun(t *testing.T) {
	t.Parallel()
	s := openShop(t, "junit")
	start := strings.TrimSpace(s.Sh("git rev-parse HEAD"))
	run := job.Context{RunID: "r", RunDir: s.Home + "/run", RunBase: start, RunHead: start, ScopeBase: start, ScopeHead: start}
	s.Env = append(s.Env, job.ContextVar+"="+s.Home+"/context")
	expect := func(scope, want string) prove.Verdict {
		t.Helper()
		run.Scope, s.mutants = scope, true
		testkit.Write(t, s.Home+"/context", string(testkit.Must(json.Marshal(run))), 0o644)
		v := s.prove()
		if got := fmt.Sprint(digest(v), " awaiting=", v.AwaitingApproval); !lazy.Compile(want)().MatchString(got) {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
		return v
	}
	file := func(d job.Declaration) { s.Check(job.Declarations(run).Add(d)) }

	// The whole is held to a task's test, which the run's base lacks.
	feature(s)
	expect("one", `^proved`)
	s.define("triple", "n + 3")
	s.test("triple").Want = "== 6"
	expect("", `^refused.*triple.* fails in its old form.*ralph tools test declare test_triple --why`)

	// A declaration waits, and an approval is for the text that was seen.
	s.declare("triple")
	waiting := expect("", `^refused.*triple edited declared.*awaiting=true`)
	s.Check(prove.Forget(job.Context{RunDir: run.RunDir, Scope: "two"}))
	file(job.Declaration{Name: "test_triple", By: job.ByReviewer, Digest: waiting.TestChanges[0].Digest})
	s.test("triple").Want = "< 7"
	expect("", `^refused.*awaiting=true`)
	s.test("triple").Want = "== 6"
	expect("", `^proved.*triple edited approved`)

	// Work that was set aside is not missed.
	s.Check(prove.Forget(job.Context{RunDir: run.RunDir}))
	s.reset()
	s.define("double", "n + n")
	expect("", `^preserved`)

	// The user's own uncommitted edit is not blamed on the work.
	s.drop("refund")
	expect("two", `^refused.*refund`)
	run.Theirs = []string{s.oldFile}
	if v := expect("two", `^(preserved|unproved)`); len(v.Vanished) > 0 {
		t.Errorf("vanished: %v", v.Vanished)
	}
}
