package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/parcel"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
)

// A stretch is a worker machine's part in an entry. It makes a clone look like the
// submitter's checkout, with a queue of that one entry, and leaves the work to
// the same [worker] as there. What that does is published as it goes.
type stretch struct {
	*fleet.Child
	worker *worker
	clone  *workspace.Workspace
	// fresh says that the clone is new, and so not to blame for anything.
	fresh bool
	depot depot.Depot
	lease *depot.Lease
	// state is as it was last published, but for its Bill.
	state  depot.State
	kit    depot.Kit
	packer parcel.Packer
	// abandon interrupts the work, since it cannot be published.
	abandon context.CancelCauseFunc
	attendance
}

// DriveStretch is the life of a process that ralph-worker has started. Its
// assignment comes on the lifeline, whose end interrupts it.
func (c Caller) DriveStretch(ctx context.Context, lifeline io.Reader, out io.Writer) error {
	ctx, child, err := fleet.Enlist(ctx, lifeline, out)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, git.Hurry)()
	jobenv.WithholdTokens()
	child.End(c.driveInClone(ctx, child))
	return nil
}

func (c Caller) driveInClone(ctx context.Context, child *fleet.Child) (fleet.Result, error) {
	if c.Version != child.Version {
		return fleet.Result{}, fmt.Errorf("ralph is now %s, and ralph-worker %s; restart the worker", c.Version, child.Version)
	}
	dir, leave, err := child.Cache.Take(depot.Address(child.Remote).Key(), child.Stretch.Trip.Night.Queue)
	if err != nil {
		return fleet.Result{}, err
	}
	defer leave()
	result, err := (&stretch{Child: child}).drive(ctx, c, dir)
	if _, spoilt := errors.AsType[spoiltClone](err); spoilt && ctx.Err() == nil {
		child.Notice(err.Error() + "; trying a new clone")
		removeClone(dir)
		return (&stretch{Child: child, fresh: true}).drive(ctx, c, dir)
	}
	return result, err
}

func (s *stretch) drive(ctx context.Context, c Caller, dir string) (_ fleet.Result, err error) {
	if s.clone, err = openClone(ctx, dir); err != nil {
		return fleet.Result{}, spoiltClone{err}
	}
	trip := s.Stretch.Trip
	s.depot = depot.Open(s.clone.Repo, depot.Address(s.Remote), trip.Night.Queue)
	s.lease, s.state, err = s.depot.Claim(ctx, trip.Entry, depot.Epoch{Trip: trip.Number, Stretch: s.Stretch.Number, Attempt: s.Attempt}, s.Host)
	switch {
	case errors.Is(err, depot.ErrGone):
		return fleet.Result{Halted: true}, nil
	case err != nil:
		return fleet.Result{}, err
	}
	if s.charge(0); s.lease == nil {
		return fleet.Result{State: s.state.Entry.State}, nil
	}
	s.packer.NoInbox = true
	defer s.packer.Close()
	s.worker = s.newWorker(c)
	result, err := s.work(ctx)
	if failure := parallel.Forget(context.WithoutCancel(ctx), s.clone); failure != nil {
		s.Notice("its copy could not be removed: " + failure.Error())
	}
	return result, err
}

func (s *stretch) newWorker(c Caller) *worker {
	c.Dir, c.Root, c.Config, c.Job = s.clone.Root, s.clone.Root, "", Job{}
	request := QueueRequest{PR: s.Terms.PR, Night: Night{Until: s.Terms.Until, Reserve: &s.Terms.Reserve}}
	return &worker{
		workOrder: workOrder{c, s.state.Entry.ID, request}, project: s.clone, store: stored.Of(s.clone), entry: s.state.Entry, site: s,
		tell: func(line string) {
			if line != "" {
				s.Notice(line)
			}
		},
	}
}

// work does the task, and publishes what has come of it.
func (s *stretch) work(outer context.Context) (fleet.Result, error) {
	ctx, abandon := context.WithCancelCause(outer)
	defer abandon(nil)
	if s.abandon = abandon; s.Stretch.Task == fleet.GiveUp {
		return s.fail(ctx, fmt.Errorf("its process died %d times; see the workers' logs", queue.MostCrashes))
	}
	if err := s.settleIn(ctx); ctx.Err() != nil || isPassing(err) {
		return fleet.Result{}, cmp.Or(err, ctx.Err())
	} else if err != nil && !s.fresh {
		return fleet.Result{}, spoiltClone{err}
	} else if err != nil {
		return s.fail(ctx, fmt.Errorf("%s could not take it over: %w", s.Host, err))
	}
	task := s.take
	if s.Stretch.Task == fleet.Deliver {
		task = s.deliver
	}
	if err := task(ctx); err != nil {
		return fleet.Result{}, err
	}
	err := context.Cause(ctx)
	if err == nil || outer.Err() != nil && !errors.Is(err, depot.ErrLost) {
		err = s.publishLast(outer)
	}
	if _, unfit := errors.AsType[unpublishable](err); unfit {
		return s.fail(outer, err)
	}
	return s.result(), err
}

// take removes the copy even if it is interrupted, since no later stretch comes for an entry that is done.
func (s *stretch) take(ctx context.Context) error {
	if done, err := s.worker.advance(ctx); err != nil || !done {
		return err
	}
	return s.worker.tidy(context.WithoutCancel(ctx))
}

// publishLast also saves the work of a turn that was interrupted, if the remote is quick about it.
func (s *stretch) publishLast(ctx context.Context) error {
	const grace = 20 * time.Second
	last, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	e := &s.worker.entry
	if e.State == stored.Queued && s.resting != "" {
		e.Reason = s.resting
	}
	s.state.Over = e.State == stored.Failed || e.State == stored.Done && (!s.undelivered() || s.Stretch.Task == fleet.Deliver)
	return s.publish(last)
}

// An unpublishable is a state that no other attempt would get onto the remote either.
type unpublishable struct{ error }

func (s *stretch) publish(ctx context.Context) error {
	next, e := s.state, s.worker.entry
	next.Entry, next.Judged, next.Heard = e, queue.Judged(s.clone, e), s.heard()
	packed, err := packRun(&s.packer, s.worker.project, e, s.state.Run)
	if err != nil {
		return unpublishable{fmt.Errorf("its run could not be packed: %w", err)}
	}
	next.Run = cmp.Or(packed, next.Run)
	err = s.push(ctx, next)
	if _, refused := errors.AsType[*git.RejectedPushError](err); refused {
		return unpublishable{err}
	} else if err == nil {
		s.state = next
	}
	return err
}

func (s *stretch) push(ctx context.Context, state depot.State) error {
	defer s.CutOff(false)
	return s.lease.Publish(ctx, state, func(err error) {
		s.CutOff(true)
		s.Notice(err.Error() + "; no turn starts until it is back")
	})
}

// fail leaves the run as it was last published.
func (s *stretch) fail(ctx context.Context, why error) (fleet.Result, error) {
	queue.Fail(&s.state.Entry, why.Error())
	s.state.Over, s.state.Judged = true, true
	return fleet.Result{State: stored.Failed}, s.push(ctx, s.state)
}

func (s *stretch) result() fleet.Result {
	e := s.worker.entry
	return fleet.Result{State: e.State, Ending: e.Ending, Rest: s.rest(e), Undelivered: !s.state.Over && s.undelivered()}
}

// charge adds to this attempt's part of the bill, and tells the night all of it.
func (s *stretch) charge(dollars float64) {
	if dollars > 0 {
		if s.state.Bill == nil {
			s.state.Bill = fleet.Bill{}
		}
		s.state.Bill[fmt.Sprint(s.Stretch.Number, ".", s.Attempt)] += dollars
	}
	if len(s.state.Bill) > 0 {
		s.Charge(s.state.Bill)
	}
}
