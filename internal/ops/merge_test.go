package ops_test

import (
	"testing"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/workspace"
)

// aside takes a run to an ending in a worktree, while the checkout is busy.
func (p project) aside(r ops.Request, want eventloop.Reason) (ops.Run, ops.Outcome) {
	p.t.Helper()
	defer p.occupy().Release()
	return p.drive(r, want)
}

var unattended = ops.Request{Prompt: "Build", Auto: new(true)}

func states(p project, all bool) (list []string) {
	for _, run := range testkit.Must(p.Runs(all)) {
		list = append(list, run.State)
	}
	return list
}

func TestMergeNeedsTheGatesToPass(t *testing.T) {
	p, o := newProject(t), &observer{}
	run, outcome := p.aside(unattended, eventloop.Completed)
	left := outcome.Leftover
	equal(t, []any{left.Merge, left.Commits, left.Loose, left.Err}, []any{workspace.MergeState(""), 1, 0, nil})

	p.sh("touch broken; git add broken; git commit -qm Break")
	refused(t, p.Merge(t.Context(), run.ID, false, o.Merged), `the gate "tests" failed`)
	equal(t, states(p, false), []string{"needs-review"})

	p.sh("git rm -q broken; git commit -qm Mend")
	testkit.Check(t, p.Merge(t.Context(), run.ID, false, o.Merged))
	p.sh("test -e " + run.ID + ".work; test -e notes.txt")
	equal(t, o.seen, []string{"merged merged"})
	equal(t, states(p, false), nil)
	equal(t, states(p, true), []string{"merged"})
	refused(t, errOf(p.Discard(t.Context(), run.ID, true)), "is merged already")
}

func TestAnAutomaticMergeWaitsForTheCheckout(t *testing.T) {
	request := unattended
	request.Configs = []string{"features.auto_merge=true"}
	for name, free := range map[string]func(project, *observer){
		"a run ends there": func(p project, o *observer) {
			s := testkit.Must(p.Start(t.Context(), unattended, o))
			testkit.Must(s.Drive(t.Context(), ops.Attendance{}))
		},
		"a person asks": func(p project, o *observer) { testkit.Check(p.t, p.MergeQueued(t.Context(), o.Merged)) },
	} {
		t.Run(name, func(t *testing.T) {
			p, o := newProject(t), &observer{}
			run, outcome := p.aside(request, eventloop.Completed)
			equal(t, outcome.Leftover.Merge, workspace.Queued)
			free(p, o)
			equal(t, o.seen[len(o.seen)-1], "merged merged")
			p.sh("test -e " + run.ID + ".work")
		})
	}
}

func TestUnfinishedWorkGoesOnlyByForce(t *testing.T) {
	p, ctx := newProject(t), t.Context()
	run, outcome := p.aside(ops.Request{Prompt: "Build"}, eventloop.Waiting)
	equal(t, outcome.Leftover, nil)
	refused(t, p.Merge(ctx, run.ID, false, nil), "has not completed")
	refused(t, errOf(p.Discard(ctx, run.ID, false)), "--force saves that on a ref")
	refused(t, testkit.Must(p.Prune(ctx, false))[0].Kept, "can still be continued")
	equal(t, testkit.Must(p.Attach(run.ID)).Root, run.Workspace.Root)

	removal := testkit.Must(p.Prune(ctx, true))[0]
	testkit.Check(t, removal.Kept)
	p.sh("git cat-file -e " + removal.Saved[0] + ":" + run.ID + ".work")
	equal(t, states(p, true), []string{"discarded"})
}
