package ops

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/parcel"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
)

// mayLeave reports that an entry is at home, with work to be done.
func mayLeave(e stored.Entry) bool {
	return e.Away == nil && (e.State == stored.Queued || e.State == stored.Waiting)
}

// sendOff gives the workers every entry that may leave. One that cannot be packed fails.
func (v *envoy) sendOff(ctx context.Context, d depot.Depot, tips func(string) depot.Tips) error {
	q, err := v.departures(ctx)
	if q == nil {
		return err
	}
	var swaps []git.Swap
	outcomes := map[string]func(*stored.Entry){}
	for _, e := range q.Entries {
		if !mayLeave(e) {
			continue
		}
		swap, err := v.pack(d, q, e, tips(e.ID).State)
		if err != nil {
			outcomes[e.ID] = func(e *stored.Entry) { queue.Fail(e, err.Error()) }
			continue
		}
		swaps = append(swaps, swap)
		outcomes[e.ID] = func(e *stored.Entry) { e.Trip, e.Away = q.Fleet.Trips, &stored.Away{Seen: swap.To} }
	}
	if err := d.Push(ctx, swaps...); err != nil {
		return err
	}
	return queue.Edit(v.checkout, func(now *stored.Queue) error {
		for id, settle := range outcomes {
			// One that has changed meanwhile goes next time.
			if e := now.Entry(id); e != nil && reflect.DeepEqual(e, q.Entry(id)) {
				settle(e)
				if err := v.mark(*e, e.Away == nil); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// departures returns the queue with a new trip's number, or nil if no entry may leave.
func (v *envoy) departures(ctx context.Context) (*stored.Queue, error) {
	q, err := queue.Read(v.checkout)
	if err != nil || q.Stop != "" && q.Fleet.Told != "" || !slices.ContainsFunc(q.Entries, mayLeave) {
		return nil, err
	}
	if q.Fleet.Terms.PR && slices.ContainsFunc(q.Entries, func(e stored.Entry) bool { return mayLeave(e) && !e.Begun() && e.Pull == nil }) {
		if _, _, err := v.caller.forgeFor(ctx, v.checkout, q, QueueRequest{PR: true}, v.notice); err != nil {
			return nil, err
		}
	}
	if err := v.editFleet(func(f *stored.Fleet) { f.Trips++ }); err != nil {
		return nil, err
	}
	return queue.Read(v.checkout)
}

func (v *envoy) pack(d depot.Depot, q *stored.Queue, e stored.Entry, over string) (swap git.Swap, err error) {
	s := depot.State{Epoch: depot.Epoch{Trip: q.Fleet.Trips}, Entry: e, Judged: queue.Judged(v.checkout, e)}
	s.Entry.Trip = q.Fleet.Trips
	if s.Kit, err = v.packKit(q, e); err != nil {
		return swap, err
	}
	packer := parcel.Packer{NoInbox: true}
	defer packer.Close()
	if s.Run, err = packRun(&packer, v.checkout, e); err != nil {
		return swap, err
	}
	return d.PrepareState(s, over)
}

func (v *envoy) packKit(q *stored.Queue, e stored.Entry) (string, error) {
	project, err := projectOf(v.checkout, e)
	if err != nil {
		return "", err
	}
	workflow, err := v.caller.workflowFor(project, e.Settings, nil)
	if err != nil {
		return "", err
	}
	kit := depot.Kit{Sources: workflow.Sources, Start: e.From, Below: below(q, e), Author: project.Repo.Author()}
	if kit.Spec, err = v.store.Thaw(e); err != nil {
		return "", err
	}
	if kit.Supplies, err = (parallel.Named{Workflow: workflow, Objective: objectiveOf(e, kit.Spec)}).Supplies(project); err != nil {
		return "", err
	}
	if !e.Begun() && (len(kit.Below) == 0 || kit.Below[0].State == stored.Done && kit.Below[0].Away == nil) {
		if kit.Start, err = startingPoint(project, q, e, q.Fleet.Terms.PR); err != nil {
			return "", err
		}
	}
	if e.Pull != nil && e.Pull.Base != "" && (q.Fleet.Terms.PR || e.HasPull()) {
		if kit.Origin, err = originOf(project.Repo); err != nil {
			return "", err
		}
	}
	var commits []string
	if round := e.Round(); round != nil {
		commits = []string{round.Base, round.Merge, round.Squashed, round.Draft.Commit}
	}
	packed, err := kit.Pack(project, workflow, commits...)
	return packed.Commit, err
}

// below lists the entries that one is stacked on, the nearest first.
func below(q *stored.Queue, e stored.Entry) (stack []stored.Entry) {
	for e.Stacked && q.Entry(e.After) != nil {
		e = *q.Entry(e.After)
		e.Settings = stored.Settings{}
		stack = append(stack, e)
	}
	return stack
}

func originOf(repo *git.Repo) (depot.Address, error) {
	remote, err := repo.Origin()
	address, unfit := depot.Anonymous(remote.URL, repo.Top)
	return address, errors.Join(err, unfit)
}
