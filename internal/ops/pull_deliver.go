package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v4"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/conclude"
	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// toPull is toEnding, and then the delivery, while the working tree is still held.
func (s *Session) toPull(ctx context.Context, a Attendance) (outcome Outcome, err error) {
	defer s.lock.Release()
	if !s.Over {
		if err = conclude.Forget(s.Run.Run); err == nil {
			err = os.RemoveAll(pullFile(s.Run.Run))
		}
	}
	if err == nil {
		outcome.Ending, err = s.drive(ctx, a)
	}
	if s.opened.Close(); err == nil && outcome.Reason == eventloop.Completed {
		outcome.Pull, err = s.deliver(ctx)
	}
	if outcome.Pull != nil {
		err = keepPull(s.Run.Run, outcome.Pull)
	}
	return outcome, err
}

// deliver makes a pull request of a completed run. It rides out a hiccup, but not an outage.
func (s *Session) deliver(ctx context.Context) (pull *Pull, err error) {
	const retries = 3
	err = backoff.Retry(func() error {
		if pull, err = s.tryToDeliver(ctx); forge.IsUnavailable(err) {
			return err
		}
		return backoff.Permanent(err)
	}, backoff.WithContext(backoff.WithMaxRetries(backoff.NewExponentialBackOff(), retries), ctx))
	if err != nil && !errors.Is(err, delivery.ErrEmpty) {
		err = fmt.Errorf("the run is complete, and its work is on %s, but its pull request is not up to date: %w\nThen: %s", s.Flags.Pull, err, Continuation{}.command(s.Run.ID))
	}
	return pull, err
}

func (s *Session) tryToDeliver(ctx context.Context) (*Pull, error) {
	route, err := delivery.Connect(ctx, s.Run.Workspace.Repo, s.opened.Player.Loop.Workflow().Forge)
	if err != nil {
		return nil, err
	}
	work := delivery.Work{Branch: s.Flags.Pull, Base: route.Base(s.Flags.Pull)}
	// What was concluded once stands, so that a repeat pushes nothing that the user has added since.
	verdict, err := conclude.Last(s.Run.Run)
	if err != nil {
		if verdict, err = s.concludeBranch(ctx, route, work); err != nil {
			return nil, err
		}
	}
	if work.Report, err = s.Run.Report(time.Now()); err != nil {
		return nil, err
	}
	work.Proof = queue.ProofOf(verdict)
	pull, err := route.Deliver(ctx, work)
	if err != nil {
		return nil, err
	}
	return &Pull{pull, work.News(pull)}, nil
}

// concludeBranch commits what the run has left, and proves the branch.
func (s *Session) concludeBranch(ctx context.Context, route *delivery.Route, work delivery.Work) (v prove.Verdict, err error) {
	w := s.Run.Workspace
	if branch, err := w.Repo.Branch(); err != nil || branch != work.Branch {
		return v, cmp.Or(err, fmt.Errorf("the checkout has left it; `git switch %s`", work.Branch))
	}
	rest, err := s.Run.work()
	if err != nil {
		return v, err
	}
	if err := conclude.Commit(w, s.Run.Run, rest); err != nil {
		return v, err
	}
	tip, err := route.FetchBase(ctx, work.Base)
	if err != nil {
		return v, err
	}
	base, err := w.Repo.MergeBase("HEAD", tip)
	if err != nil {
		return v, err
	}
	return s.Run.proveBranch(ctx, base)
}

// proveBranch also brings the saved report up to date. The caller holds the lock.
func (r Run) proveBranch(ctx context.Context, base string) (prove.Verdict, error) {
	v, err := conclude.Prove(ctx, r.Workspace, r.Run, base)
	if err == nil && !v.Untestable {
		_, _ = r.saveReport() // `ralph report` gives it in any case
	}
	return v, err
}

// work tells the run's changes to the checkout from the user's.
func (r Run) work() (work git.Work, _ error) {
	_, err := r.load(func(step journal.Step) {
		if tree := step.Tree; tree != nil && tree.Worktree == "" {
			work.Base = cmp.Or(work.Base, tree.Commit)
			for _, paths := range tree.Changed {
				work.Changed = append(work.Changed, paths...)
			}
			if tree.Theirs != nil {
				work.Theirs = tree.Theirs
			}
		}
	})
	// An uncommitted spec stays the user's, though the run has ticked its boxes.
	work.Changed = slices.DeleteFunc(work.Changed, func(path string) bool { return slices.Contains(work.Theirs, path) && !testfile.IsSource(path) })
	return work, err
}
