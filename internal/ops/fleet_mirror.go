package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/parcel"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// mirrorAll copies what has changed of the entries that are away. With dawn they all come home.
func (v *envoy) mirrorAll(ctx context.Context, d depot.Depot, q *stored.Queue, tips func(string) depot.Tips, dawn bool) (err error) {
	for _, e := range q.Entries {
		if e.Away == nil {
			continue
		}
		// If somebody has deleted its ref, what was last seen of it is all that there is.
		tip := cmp.Or(tips(e.ID).State, e.Away.Seen)
		if gone := tips(e.ID).State == ""; dawn || gone || tip != e.Away.Seen {
			if failure := v.mirror(ctx, d, e, tip, dawn || gone); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", e.ID, failure))
			}
		}
	}
	return err
}

// mirror brings an entry up to a state. It comes home if it is over, or is wanted back.
func (v *envoy) mirror(ctx context.Context, d depot.Depot, e stored.Entry, tip string, wanted bool) error {
	s, err := d.State(tip)
	if err != nil {
		return err
	}
	home, theirs := wanted || s.Over, s.Entry
	if s.Run != "" && s.Epoch.Stretch > 0 {
		if err := v.unpack(ctx, s, home); err != nil {
			return err
		}
	}
	if err := v.mark(theirs, home); err != nil {
		return err
	}
	if home && theirs.Pull != nil && theirs.Pull.Base != "" {
		if err := delivery.Adopt(v.checkout.Repo, theirs); err != nil {
			return err
		}
	}
	_, err = v.store.UpdateEntry(e.ID, func(e *stored.Entry) {
		if theirs.Order, theirs.Told = e.Order, e.Told; s.Run == "" {
			theirs.From, theirs.Run, theirs.Copy = e.From, "", e.Copy // nothing was made of it here
		}
		if queue.Arrive(v.checkout, &theirs, s.Judged); !home {
			theirs.Away = &stored.Away{Seen: tip, Mailed: e.Away.Mailed, Host: s.Host}
		}
		*e = theirs
	})
	return err
}

// unpack gives an entry that comes home unfinished its working copy, as if it had never left.
func (v *envoy) unpack(ctx context.Context, s depot.State, home bool) error {
	p, err := parcel.Open(v.checkout.Repo, s.Run)
	if err != nil {
		return err
	}
	defer p.Close()
	if tree := v.checkout.ParallelNamed(s.Entry.ID); tree != nil && tree.Parallel.Present() {
		// The workers have gone on from it. Whatever was done to it since is saved.
		if err := tree.MarkAway(""); err != nil {
			return err
		} else if _, err := parallel.Shelve(ctx, tree.DespiteAway()); err != nil {
			return err
		}
	}
	arrived, err := p.Mirror(ctx, v.checkout)
	if err == nil && home && s.Entry.Copy {
		_, err = p.Import(ctx, v.checkout)
	}
	if err != nil {
		return err
	}
	for _, m := range arrived.Run.Inbox().Messages() {
		if slices.Contains(s.Heard, m.Name) {
			err = errors.Join(err, arrived.Run.Inbox().Remove(m))
		}
	}
	return err
}

// mark tells those who read the entry's run where that is.
func (v *envoy) mark(e stored.Entry, home bool) error {
	switch tree, _ := v.checkout.ParallelRun(e.ID, e.Run); {
	case !v.checkout.NameUsed(e.ID):
		return nil
	case home:
		return tree.MarkHome()
	case e.State == stored.Running:
		return tree.MarkAway(e.Run)
	default:
		return tree.MarkAway("")
	}
}
