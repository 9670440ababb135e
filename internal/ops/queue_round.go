package ops

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/tend"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/view/history"
)

// tending returns the work of looking after the queue's pull requests.
func (c Caller) tending(checkout *workspace.Workspace) func(context.Context, func(id, text string)) {
	settings := func(e stored.Entry) (hats.Forge, error) {
		project, err := projectOf(checkout, e)
		if err != nil {
			return hats.Forge{}, err
		}
		workflow, err := c.workflowFor(project, e.Settings, nil)
		if err != nil {
			return hats.Forge{}, err
		}
		return workflow.Forge, nil
	}
	return func(ctx context.Context, notice func(id, text string)) {
		(&tend.Tender{Store: stored.Of(checkout), Repo: checkout.Repo, Settings: settings, Notice: notice}).Run(ctx)
	}
}

// beginRound takes in the merge that the entry's round asks for. It returns the
// request with which the run is to be reopened, or "" if there is none, or it has been.
func (w *worker) beginRound(ctx context.Context, tree *workspace.Workspace) (request string, _ error) {
	if w.entry.Round() == nil {
		return "", nil
	}
	if response, err := w.responseToRound(); err != nil || response.Heard {
		return "", err
	}
	lock, err := tree.Lock(ctx, false)
	if err != nil {
		return "", err
	}
	defer lock.Release()
	if err := w.draftMerge(tree.Repo); err != nil {
		return "", err
	}
	round := w.entry.Round()
	if head, err := tree.Repo.Head(); err != nil || round.Merge == "" || tree.Repo.Contains(head, round.Draft.Commit) {
		return round.Request, err
	}
	return round.Request, tree.Repo.Take(round.Draft.Commit)
}

// draftMerge stores the merge before the branch moves to it.
func (w *worker) draftMerge(repo *git.Repo) error {
	round := w.entry.Round()
	if round.Merge == "" || round.Draft.Commit != "" {
		return nil
	}
	head, err := repo.Head()
	if err != nil {
		return err
	}
	// What somebody has pushed over all of ralph's work replaces it, even if they rebased.
	draft := git.Draft{Commit: round.Merge}
	if round.Merge == round.Base || head != w.entry.Pull.Head {
		message := fmt.Sprintf("Merge %s into %s", git.ShortHash(round.Merge), w.entry.Branch())
		if draft, err = repo.DraftMerge(head, round.Merge, message); err != nil {
			return err
		}
	}
	from, err := repo.MergeBase(draft.Commit, round.Base)
	if err != nil {
		return err
	}
	return w.update(func(e *stored.Entry) {
		if e.From, e.Round().Draft = cmp.Or(from, e.From), draft; len(draft.Conflicts) > 0 {
			e.Round().Request = tend.Resolve(e.Pull, draft.Conflicts)
		}
	})
}

func (w *worker) responseToRound() (history.Response, error) {
	round := w.entry.Round()
	if round == nil || round.Request == "" {
		return history.Response{}, nil
	}
	_, run := w.project.ParallelRun(w.Entry, w.entry.Run)
	return history.ResponseTo(run, round.Request)
}

// payForRound makes a round count against the bound, now that it takes an agent.
func (w *worker) payForRound() error {
	return w.update(func(e *stored.Entry) {
		if round := e.Round(); round != nil {
			round.Paid = true
		}
	})
}

// queuedBase returns the commit that an entry's branch now begins at, or "" for any other workspace.
func queuedBase(w *workspace.Workspace) string {
	if checkout, err := w.Checkout(); err == nil && w.Parallel != nil {
		if q, err := stored.Of(checkout).Read(); err == nil && q.Entry(w.RunName()) != nil {
			return q.Entry(w.RunName()).From
		}
	}
	return ""
}
