package ops

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

// Removed says where all that an entry had now is. Any field but ID may be empty.
type Removed struct {
	ID, Branch string
	// Saved lists the refs with its uncommitted files.
	Saved []string
	// Papers is the folder of its plans and notes. Spec is one with its spec as
	// it was added, if the checkout has that no more.
	Papers, Spec string
}

// RemoveEntries takes out the entries that are named, or with none all that are
// done. Their copies go. Their branches and runs stay, and nothing is lost.
func (c Caller) RemoveEntries(ctx context.Context, names []string) (all []Removed, _ error) {
	checkout, err := c.checkoutTo("remove an entry of the queue")
	if err != nil {
		return nil, err
	}
	q, err := queue.Read(checkout)
	if err != nil {
		return nil, err
	}
	ids, err := pickEntries(q, names, stored.Done)
	envoy := c.envoy(checkout, func(string, string) {})
	defer envoy.close()
	for _, id := range ids {
		removed, failure := envoy.recall(ctx, id, func() (Removed, error) { return removeEntry(ctx, checkout, id) })
		if err = errors.Join(err, failure); removed.ID != "" {
			all = append(all, removed)
		}
	}
	if len(all) == 0 {
		return nil, err
	}
	return all, errors.Join(err, stored.Of(checkout).Sweep())
}

// removeEntry sits in the worker's seat, so that the entry cannot start meanwhile.
func removeEntry(ctx context.Context, checkout *workspace.Workspace, id string) (Removed, error) {
	store := stored.Of(checkout)
	q, err := queue.Read(checkout)
	if err != nil || q.Entry(id) == nil {
		return Removed{}, err
	}
	leave, err := store.Worker(id).Take()
	if errors.Is(err, stored.ErrTaken) {
		return Removed{}, errStillRunning(id)
	} else if err != nil {
		return Removed{}, err
	}
	defer leave()
	if q, err = store.Read(); err != nil || q.Entry(id) == nil {
		return Removed{}, err
	}
	removed, err := putAway(ctx, checkout, *q.Entry(id))
	if err != nil {
		return Removed{}, fmt.Errorf("%s stays in the queue: %w", id, err)
	}
	return removed, queue.Edit(checkout, func(q *stored.Queue) error {
		if store.Driver().Taken() || q.Abroad() {
			q.RemovedUSD += q.Entry(id).CostUSD
		}
		queue.Remove(q, id)
		return nil
	})
}

func errStillRunning(id string) error {
	return fmt.Errorf("%s is running; first stop it with `ralph stop --now --loop-id %[1]s`, or the whole queue with `ralph queue stop`", id)
}

func putAway(ctx context.Context, checkout *workspace.Workspace, e stored.Entry) (r Removed, err error) {
	r.ID = e.ID
	if e.Saved != "" {
		r.Saved = []string{e.Saved}
	}
	if w := copyOf(checkout, e); w != nil {
		if e.Copy || w.Parallel.Present() {
			shelved, err := parallel.Shelve(ctx, w)
			if r.Saved = shelved.Saved; err != nil {
				return r, err
			}
		}
		r.Papers = parallel.Papers(w)
		if tip, _ := checkout.Repo.Tip(e.Branch()); tip != "" {
			r.Branch = e.Branch()
		}
	}
	if e.Run == "" {
		// A run has its prompt in its journal, and its files in its snapshots.
		r.Spec, err = rescueSpec(checkout, e)
	}
	return r, err
}

// rescueSpec writes out a spec whose only copy is the entry's.
func rescueSpec(checkout *workspace.Workspace, e stored.Entry) (dir string, err error) {
	store := stored.Of(checkout)
	spec, unreadable := store.Thaw(e)
	if unreadable != nil || !specHasChanged(checkout, e) {
		return "", nil //nolint:nilerr // there is nothing to rescue
	}
	dir = store.Rescued(e)
	for _, file := range spec {
		err = errors.Join(err, files.Replace(filepath.Join(dir, file.Path), file.Data, 0o644))
	}
	return dir, err
}

// specHasChanged reports that what an entry was added from is gone, or is not as it was.
func specHasChanged(checkout *workspace.Workspace, e stored.Entry) bool {
	if e.Issue != 0 {
		return false // the forge keeps its history
	}
	project, err := projectOf(checkout, e)
	if err != nil {
		return true
	}
	now, err := readSpec(project, project.Path(e.Spec))
	return err != nil || now.Frozen != e.Frozen
}
