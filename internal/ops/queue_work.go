package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/conclude"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/view/history"
)

// A workOrder is all that the process of one entry is told.
type workOrder struct {
	Caller  Caller       `json:"caller"`
	Entry   string       `json:"entry"`
	Request QueueRequest `json:"request"`
}

// A worker takes one entry as far as it will go: a copy, a run, a commit, a proof,
// and the copy's removal. It finds out what is done already, so it may follow a KILL.
type worker struct {
	workOrder
	project *workspace.Workspace
	store   stored.Store
	// entry is as it was last stored.
	entry stored.Entry
	// tell takes a notice for the user, or "" when the driver has something new to read.
	tell func(line string)
	site site
}

// WorkOnEntry is the life of a process that [Caller.RunQueue] has started. Its
// order comes on the lifeline, whose end interrupts it. An entry's failure is no error.
func WorkOnEntry(ctx context.Context, lifeline io.Reader, tell func(line string)) error {
	ctx, order, err := queue.Enlist[workOrder](ctx, lifeline)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, git.Hurry)()
	jobenv.WithholdTokens()
	checkout, err := order.Caller.checkoutTo("run the queue")
	if err != nil {
		return err
	}
	w := &worker{workOrder: order, project: checkout, store: stored.Of(checkout), tell: tell}
	w.site = home{w}
	leave, err := w.store.Worker(order.Entry).Take()
	if errors.Is(err, stored.ErrTaken) {
		return nil
	} else if err != nil {
		return err
	}
	defer leave()
	return home{w}.take(ctx)
}

// advance does all but the copy's removal, and reports whether that is due.
func (w *worker) advance(ctx context.Context) (done bool, err error) {
	if mine, err := w.claim(); err != nil || !mine {
		return false, err
	}
	if w.entry.State == stored.Running {
		err = w.settle(ctx, w.work(ctx))
	}
	return w.entry.State == stored.Done, err
}

// claim looks again, since a person may have changed the entry after the driver chose it.
func (w *worker) claim() (mine bool, err error) {
	err = w.store.Update(func(q *stored.Queue) error {
		e := q.Entry(w.Entry)
		if e == nil {
			return nil
		}
		if mine = e.State == stored.Done || queue.MayStart(*e, q.Entry(e.After)); mine && e.State == stored.Queued {
			e.State, e.Reason = stored.Running, ""
		}
		w.entry = *e
		return nil
	})
	w.tell("")
	return mine, err
}

func (w *worker) update(change func(*stored.Entry)) error {
	entry, err := w.store.UpdateEntry(w.Entry, change)
	if err == nil {
		w.entry = entry
	}
	return err
}

// settle leaves the entry in some other state than running.
func (w *worker) settle(ctx context.Context, fault error) error {
	defer w.tell("")
	_, busy := errors.AsType[*workspace.BusyError](fault)
	return w.update(func(e *stored.Entry) {
		if e.State != stored.Running {
			return
		}
		if e.State, e.Reason = stored.Queued, queue.Interrupted().Detail; e.Run != "" {
			queue.Look(w.project, e)
		}
		if fault != nil && ctx.Err() == nil && !busy {
			queue.Fail(e, fault.Error())
		}
	})
}

func (w *worker) work(ctx context.Context) (err error) {
	project, err := projectOf(w.project, w.entry)
	if err != nil {
		return err
	}
	w.project, w.Caller.Dir, w.Caller.Root = project, project.Root, project.Root
	session, err := w.open(ctx)
	if err != nil {
		return err
	}
	if session == nil {
		return w.finish(ctx)
	}
	if completed, err := w.drive(ctx, session); err != nil || !completed {
		return err
	}
	return w.finish(ctx)
}

// past returns the entry's run, or nil if that has not begun.
func (w *worker) past() (*history.Run, error) {
	if w.entry.Run == "" {
		return nil, nil
	}
	tree, run := w.project.ParallelRun(w.Entry, w.entry.Run)
	past, err := history.Load(tree, run, nil)
	if _, notBegun := errors.AsType[*history.NotBegunError](err); notBegun {
		return nil, nil
	}
	return past, err
}

// drive reports whether the run completed.
func (w *worker) drive(ctx context.Context, s *Session) (completed bool, _ error) {
	if err := w.update(func(e *stored.Entry) { e.Run = s.Run.ID }); err != nil {
		s.close()
		return false, err
	}
	ctx, leave := w.site.attend(ctx, s)
	defer leave()
	ending, err := s.toEnding(ctx, Attendance{})
	return ending.Reason == eventloop.Completed, err
}

// finish commits and proves the work of a run that has completed. If the work is
// refused, the run may be reopened once to mend it.
func (w *worker) finish(ctx context.Context) error {
	verdict, err := w.prove(ctx)
	if complaint := complaintOf(verdict, err); complaint != "" && w.mayMend() && ctx.Err() == nil {
		if err := w.payForRound(); err != nil {
			return err
		}
		session, openErr := w.resume(ctx, complaint)
		if openErr != nil {
			return openErr
		}
		if completed, err := w.drive(ctx, session); err != nil || !completed {
			return err
		}
		verdict, err = w.prove(ctx)
	}
	if err != nil {
		return err
	}
	response, err := w.responseToRound()
	if err != nil {
		return err
	}
	return w.update(func(e *stored.Entry) {
		queue.Look(w.project, e)
		queue.Proved(e, verdict)
		queue.EndRound(e, response.Reply)
	})
}

// mayMend reports that a person has asked for another go, or that a round is to blame.
// What a person has pushed is not for an agent to mend unasked.
func (w *worker) mayMend() bool {
	round := w.entry.Round()
	return w.entry.Retry || round != nil && !round.TakesTheirs()
}

// prove holds the copy's lock, so that nobody reopens the run meanwhile.
func (w *worker) prove(ctx context.Context) (prove.Verdict, error) {
	tree := w.project.ParallelNamed(w.Entry)
	lock, err := tree.Lock(ctx, false)
	if err != nil {
		return prove.Verdict{}, err
	}
	defer lock.Release()
	_, run := w.project.ParallelRun(w.Entry, w.entry.Run)
	if err := commitRest(tree, run, w.entry); err != nil {
		return prove.Verdict{}, fmt.Errorf("its work could not be committed: %w", err)
	}
	if round := w.entry.Round(); round != nil {
		if err := tree.Repo.Settle(round.Draft); err != nil {
			return prove.Verdict{}, err
		}
	}
	return Run{Run: run, Workspace: tree}.proveBranch(ctx, w.entry.From)
}

// commitRest leaves all the work on the entry's branch, and none of the user's untracked files.
func commitRest(tree *workspace.Workspace, run workspace.Run, e stored.Entry) error {
	repo := tree.Repo
	if at, err := repo.Position(); err != nil {
		return err
	} else if at.Branch != e.Branch() {
		if err := repo.StartBranch(e.Branch()); err != nil {
			return err
		}
	}
	if err := conclude.Commit(tree, run, git.Work{}); err != nil {
		return err
	}
	return repo.UncommitCopies("Take out files that the project does not track")
}

// complaintOf words for an agent what stands against its work, or returns "".
func complaintOf(v prove.Verdict, err error) string {
	if rejected, ok := errors.AsType[*git.RejectedError](err); ok {
		return "The work cannot be committed. Mend this:\n" + rejected.Output
	}
	if left, ok := errors.AsType[*git.UnresolvedError](err); ok {
		return "The merge is not finished: " + left.Error()
	}
	if err != nil || v.Holds || v.Untestable {
		return ""
	}
	lines := []string{"The proof of the work does not hold. Mend this:"}
	for _, problem := range v.Problems {
		lines = append(lines, "- "+problem.Message+": "+problem.Cure)
	}
	return strings.TrimSpace(strings.Join(append(lines, "", v.Output), "\n"))
}

// tidy removes the copy of an entry that is done. One that will not go is left to `ralph loops prune`.
func (w *worker) tidy(ctx context.Context) error {
	var removal parallel.Removal
	if tree := copyOf(w.project, w.entry); tree != nil {
		var err error
		if removal, err = parallel.Shelve(ctx, tree); err != nil {
			w.tell("its copy could not be removed: " + err.Error())
		}
	}
	return w.update(func(e *stored.Entry) {
		e.Copy, e.Saved = false, cmp.Or(append(slices.Clone(removal.Saved), e.Saved)...)
	})
}
