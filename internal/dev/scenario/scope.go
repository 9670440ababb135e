package scenario

import (
	"cmp"
	"encoding/json"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
)

// cmdScope stands in for the runner before a helper. `scope begin [ITEM]` opens
// a run or its next item. `scope turn` counts the changes since then as its own.
func cmdScope(ts *testscript.TestScript, _ bool, args []string) {
	file := ts.Getenv("WORK") + "/.tmp/context.json"
	run := job.Context{RunID: "r1"}
	if raw, err := os.ReadFile(file); err == nil {
		ts.Check(json.Unmarshal(raw, &run))
	}
	repo, err := git.Open(ts.MkAbs("."))
	ts.Check(err)
	now, err := repo.Capture(run.ScopeBase)
	ts.Check(err)
	if args[0] == "turn" {
		run.Changed = append(run.Changed, now.Changed...)
	} else {
		if run.RunBase == "" {
			run.RunHead = now.Head
			run.Theirs, err = repo.Uncommitted()
			ts.Check(err)
		}
		if len(args) > 1 {
			run.Scope, run.Item = "items/"+args[1], args[1]
		}
		run.RunBase, run.ScopeBase, run.ScopeHead, run.Changed = cmp.Or(run.RunBase, now.Commit), now.Commit, now.Head, nil
	}
	raw, err := json.Marshal(run)
	ts.Check(err)
	ts.Check(os.WriteFile(file, raw, 0o600))
	ts.Setenv(job.ContextVar, file)
}
