package ops

import (
	"context"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
)

// At home the next `queue run` removes the copy. On a worker, nobody comes after.
func TestAnInterruptJustAfterTheProofLeavesNoCopyOnAWorker(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.Must(git.Init(dir))
	checkout := testkit.Must(workspace.Open(dir))
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	for _, atHome := range []bool{true, false} {
		w := &worker{workOrder: workOrder{Entry: "a"}, project: checkout, store: stored.Of(checkout), tell: func(string) {}}
		testkit.Check(t, w.store.Update(func(q *stored.Queue) error {
			q.Entries = []stored.Entry{{ID: "a", State: stored.Done, Copy: true}}
			return nil
		}))
		take := (&stretch{worker: w}).take
		if atHome {
			take = home{w}.take
		}
		testkit.Check(t, take(interrupted))
		if w.entry.Copy != atHome {
			t.Errorf("at home: %t, but it has a copy: %t", atHome, w.entry.Copy)
		}
	}
}
