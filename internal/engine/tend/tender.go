package tend

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/forge"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
)

// A Tender makes the passes. It only stores the rounds: the queue's driver has them worked on.
type Tender struct {
	Store stored.Store
	Repo  *git.Repo
	// Settings returns an entry's. It is first asked when there is something to tend.
	Settings func(stored.Entry) (hats.Forge, error)
	// Notice is told of what goes wrong with an entry, once until it changes.
	Notice func(id, text string)

	route      *delivery.Route
	mostRounds int
	clean      map[[2]string]bool
	troubles   map[string]string
}

// Passes come quickly while things happen, and ever more slowly when they do not.
const (
	shortestRest = time.Second
	longestRest  = time.Minute
)

// Run returns when ctx ends.
func (t *Tender) Run(ctx context.Context) {
	t.clean, t.troubles = map[[2]string]bool{}, map[string]string{}
	var last []stored.Entry
	for rest := shortestRest; ctx.Err() == nil; rest = min(rest+rest/4, longestRest) {
		tended, notBefore := t.pass(ctx)
		if !reflect.DeepEqual(tended, last) {
			rest, last = shortestRest, tended
		}
		select {
		case <-ctx.Done():
		case <-time.After(max(rest, time.Duration(len(tended))*shortestRest, time.Until(notBefore))):
		}
	}
}

// pass returns the entries that it has looked after, and the time at which a forge said to come back.
func (t *Tender) pass(ctx context.Context) (tended []stored.Entry, notBefore time.Time) {
	q, err := t.Store.Read()
	if err != nil {
		return nil, notBefore // the driver reports it
	}
	l := t.newLook(q)
	for _, e := range q.Entries {
		if opened(e) && e.Pull.Fate == stored.Merged || !opened(e) && e.Issue == 0 {
			continue
		}
		err := t.connect(ctx, e)
		if l.Route = t.route; err == nil {
			err = t.tend(ctx, l, e)
		}
		if tended = append(tended, e); ctx.Err() != nil {
			break
		}
		if down, ok := errors.AsType[*forge.UnavailableError](err); ok {
			t.report("", fmt.Errorf("%w; ralph will try again", down))
			return tended, down.Until
		}
		t.report("", nil)
		t.report(e.ID, err)
	}
	return tended, notBefore
}

func (t *Tender) connect(ctx context.Context, e stored.Entry) error {
	if t.route != nil {
		return nil
	}
	settings, err := t.Settings(e)
	if err != nil {
		return err
	}
	route, err := delivery.Connect(ctx, t.Repo, settings)
	if err == nil {
		t.route, t.mostRounds = route, settings.MaxRounds
	}
	return err
}

func opened(e stored.Entry) bool { return e.Pull != nil && e.Pull.Number != 0 }

func (t *Tender) report(id string, err error) {
	if err == nil {
		delete(t.troubles, id)
	} else if was, troubled := t.troubles[id]; !troubled || id != "" && was != err.Error() {
		t.troubles[id] = err.Error()
		t.Notice(id, err.Error())
	}
}

func (t *Tender) tend(ctx context.Context, l look, e stored.Entry) (err error) {
	if opened(e) && e.State != stored.Running {
		if e, err = t.weigh(ctx, l, e); err != nil {
			return err
		}
	}
	if opened(e) && e.Pull.Fate == "" {
		err = t.tell(ctx, e, e.Pull.Number, pullNote(e))
	}
	if e.Issue != 0 && err == nil {
		err = t.tell(ctx, e, e.Issue, issueNote(e))
	}
	return err
}

// weigh returns the entry as it then is.
func (t *Tender) weigh(ctx context.Context, l look, e stored.Entry) (stored.Entry, error) {
	pull, err := t.route.Forge.Pull(ctx, e.Pull.Number)
	if err == nil {
		pull, err = l.retarget(ctx, e, pull)
	}
	if err != nil {
		return e, err
	}
	sight, err := l.at(ctx, e, pull)
	if err != nil {
		return e, err
	}
	err = t.Store.Update(func(q *stored.Queue) error {
		// If it has moved meanwhile, the next pass looks again.
		if now := q.Entry(e.ID); now != nil && reflect.DeepEqual(*now, e) {
			Weigh(q, now, sight, t.mostRounds)
			e = *now
		}
		return nil
	})
	return e, err
}

// tell writes ralph's one comment on an issue or a pull request, if there is news.
func (t *Tender) tell(ctx context.Context, e stored.Entry, number int, note string) error {
	if note == "" && e.Told[number] == "" {
		return nil
	}
	note = cmp.Or(note, "ralph needs nothing at present.")
	digest := fmt.Sprintf("%.8x", sha256.Sum256([]byte(note)))
	if e.Told[number] == digest {
		return nil
	}
	if err := t.route.SetNote(ctx, number, note); err != nil {
		return err
	}
	_, err := t.Store.UpdateEntry(e.ID, func(e *stored.Entry) {
		if e.Told == nil {
			e.Told = map[int]string{}
		}
		e.Told[number] = digest
	})
	return err
}
