package ops

import (
	"context"

	"github.com/ralph/ralph/internal/engine/tend"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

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
	if err := tend.Prepare(tree.Repo, w.entry, w.update); err != nil {
		return "", err
	}
	return w.entry.Round().Request, nil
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
