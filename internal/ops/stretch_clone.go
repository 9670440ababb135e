package ops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/parcel"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/lang/config"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
)

// openClone returns one with no run in it.
func openClone(ctx context.Context, dir string) (*workspace.Workspace, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	} else if _, err := git.Init(dir); err != nil {
		return nil, err
	}
	clone, err := workspace.Open(dir)
	if err != nil {
		return nil, err
	}
	return clone, parallel.Forget(ctx, clone)
}

// A spoiltClone is trouble that may come from what a KILL has left in the clone.
type spoiltClone struct{ error }

// removeClone also takes its copies, which lie beside it.
func removeClone(dir string) {
	entries, _ := os.ReadDir(filepath.Dir(dir))
	for _, entry := range entries {
		if entry.IsDir() {
			os.RemoveAll(filepath.Join(filepath.Dir(dir), entry.Name()))
		}
	}
}

// A passingError is trouble that the next attempt may not have.
type passingError struct{ error }

func isPassing(err error) bool {
	_, passing := errors.AsType[passingError](err)
	return passing
}

// settleIn gives the clone the checkout's files, the entry's run, and a queue.
func (s *stretch) settleIn(ctx context.Context) (err error) {
	if s.kit, err = s.depot.Kit(s.state.Kit); err != nil {
		return err
	}
	below, err := s.below(ctx)
	if err != nil {
		return passingError{err}
	}
	e := s.state.Entry
	if !e.Begun() {
		if e.From, e.Copy = s.kit.Start, true; e.From == "" && len(below) > 0 {
			e.From = below[0].LastTip()
		}
	}
	if err := s.furnish(e); err != nil {
		return err
	}
	if s.state.Run == "" {
		e.Run = ""
	} else if err := s.takeOver(ctx, e); err != nil {
		return err
	}
	return s.enqueue(ctx, e, below)
}

// below returns the entries under this one in its stack, as they now are.
func (s *stretch) below(ctx context.Context) (stack []stored.Entry, _ error) {
	for _, e := range s.kit.Below {
		if e.State != stored.Done || e.Away != nil {
			tips, err := s.depot.Fetch(ctx, e.ID)
			if err != nil {
				return nil, err
			}
			if tips.State != "" {
				now, err := s.depot.State(tips.State)
				if e = now.Entry; err != nil {
					return nil, err
				}
			}
		}
		stack = append(stack, e)
	}
	return stack, nil
}

func (s *stretch) furnish(e stored.Entry) error {
	repo := s.clone.Repo
	if e.From == "" {
		return fmt.Errorf("what it builds on, %s, is not on the state remote", e.Onto())
	}
	err := repo.Overwrite(e.From)
	for _, key := range []string{"user.name", "user.email"} {
		if value := s.kit.Author[key]; value != "" {
			err = errors.Join(err, repo.Configure(key, value))
		}
	}
	root := filepath.Join(repo.Top, e.Dir)
	if err := errors.Join(err, os.MkdirAll(root, 0o755)); err != nil {
		return err
	}
	return parallel.Write(root, s.kit.Supplies)
}

func (s *stretch) takeOver(ctx context.Context, e stored.Entry) error {
	project, err := projectOf(s.clone, e)
	if err != nil {
		return err
	}
	p, err := parcel.Open(s.clone.Repo, s.state.Run)
	if err != nil {
		return err
	}
	defer p.Close()
	unpack := p.TakeOver
	if s.Stretch.Task == fleet.Deliver || !e.Copy {
		unpack = p.Mirror
	}
	arrived, err := unpack(ctx, project)
	if err != nil {
		return err
	}
	lost := parcel.Omissions{Large: p.Large, Masked: p.Masked}
	for _, notice := range append(arrived.Notices, lost.Lines()...) {
		s.Notice(notice)
	}
	return s.liftOthersWait(arrived.Run.Inbox())
}

// enqueue stores the entry, and judges it by its run and its mail. The night has seen to its turn.
func (s *stretch) enqueue(ctx context.Context, e stored.Entry, below []stored.Entry) error {
	s.expect(e)
	queue.Arrive(s.clone, &e, s.state.Judged)
	if err := s.collect(ctx); err != nil {
		return passingError{err}
	}
	return s.worker.store.Update(func(q *stored.Queue) error {
		*q = stored.Queue{Format: q.Format, Entries: []stored.Entry{e}}
		queue.Refresh(s.clone, q)
		// They are only there to be read.
		for _, other := range below {
			other.State, other.Proof, other.Away = stored.Done, nil, nil
			q.Entries = append(q.Entries, other)
		}
		s.worker.entry = q.Entries[0]
		return s.worker.store.Freeze(s.kit.Spec)
	})
}

// workflow is the entry's as the checkout had it when the entry was sent off.
func (s *stretch) workflow() (*hats.Workflow, error) {
	return config.Amend(s.kit.Sources, config.Request{Dir: s.worker.project.Root})
}

func (*stretch) renew(r *Request, workflow *hats.Workflow, same bool) {
	if same {
		r.Continue.files = workflow.Sources.Files
	}
}

// checkCopy has no checkout to compare one with.
func (*stretch) checkCopy(context.Context, parallel.Named) error { return nil }
