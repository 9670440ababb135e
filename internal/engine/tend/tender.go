package tend

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/forge"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/pace"
)

// A Tender makes the passes. It only stores the rounds: the queue's driver has them worked on.
type Tender struct {
	Store stored.Store
	Repo  *git.Repo
	Route *delivery.Route
	// MostRounds bounds those that take an agent, for each pull request.
	MostRounds int

	notice   func(id, text string)
	clean    map[git.Merge]bool
	troubles map[string]string
}

// Passes come quickly while things happen, and ever more slowly when they do not.
const (
	shortestRest = time.Second
	longestRest  = time.Minute
)

// Run returns when ctx ends. Notice is told of what goes wrong, once until it changes.
func (t *Tender) Run(ctx context.Context, notice func(id, text string)) {
	t.notice, t.clean, t.troubles = notice, map[git.Merge]bool{}, map[string]string{}
	var last []stored.Entry
	for rest := shortestRest; ctx.Err() == nil; rest = min(rest+rest/4, longestRest) {
		tended, notBefore := t.pass(ctx)
		if !reflect.DeepEqual(tended, last) {
			rest, last = shortestRest, tended
		}
		least := max(time.Duration(len(tended))*shortestRest, time.Until(notBefore), 0)
		pace.Sleep(ctx, least)
		t.awaitPush(ctx, rest-least, tended)
	}
}

// awaitPush rests until ralph pushes to one of the pull requests, at the most for limit.
// Passes have grown slow by the end of a round, and its reply is due with its commits.
func (t *Tender) awaitPush(ctx context.Context, limit time.Duration, tended []stored.Entry) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_ = pace.Until(ctx, shortestRest, func() bool { return t.pushedSince(tended) }) // a pass comes next either way
}

// pushedSince asks only the store.
func (t *Tender) pushedSince(tended []stored.Entry) bool {
	q, err := t.Store.Read()
	return err == nil && slices.ContainsFunc(tended, func(was stored.Entry) bool {
		now := q.Entry(was.ID)
		return was.HasPull() && now != nil && now.HasPull() && now.Pull.Head != was.Pull.Head
	})
}

// pass returns the entries that it has looked after, and the time at which a forge said to come back.
func (t *Tender) pass(ctx context.Context) (tended []stored.Entry, notBefore time.Time) {
	q, err := t.Store.Read()
	if err != nil {
		return nil, notBefore // the driver reports it
	}
	l := t.newLook(q)
	var outage error
	for _, e := range q.Entries {
		if e.Away != nil || e.Merged() || !e.HasPull() && e.Issue == 0 {
			continue
		}
		tended = append(tended, e)
		err := t.tend(ctx, l, e)
		down, isDown := errors.AsType[*forge.UnavailableError](err)
		if ctx.Err() != nil {
			return tended, notBefore
		} else if !isDown {
			t.report(e.ID, err)
			continue
		}
		// It may be only this one's log or branch that cannot be had, so the others still get their look.
		outage, notBefore = fmt.Errorf("%w; ralph will try again", down), down.Until
		if notBefore.After(time.Now()) {
			break
		}
	}
	t.report("", outage)
	return tended, notBefore
}

// report tells of an outage, which has no id, only once however its wording changes.
func (t *Tender) report(id string, err error) {
	if err == nil {
		delete(t.troubles, id)
	} else if was, troubled := t.troubles[id]; !troubled || id != "" && was != err.Error() {
		t.troubles[id] = err.Error()
		t.notice(id, err.Error())
	}
}

// tend keeps the comments up to date even if the forge refuses to show all of the pull request.
func (t *Tender) tend(ctx context.Context, l look, e stored.Entry) (err error) {
	if e.HasPull() && e.State != stored.Running {
		if e, err = t.weigh(ctx, l, e); forge.IsUnavailable(err) {
			return err
		}
	}
	// This is a merged one's last pass, and its comment may still call a finished round not done.
	if e.HasPull() && (e.Pull.Fate == "" || e.Merged() && e.Told[e.Pull.Number] != "") {
		err = cmp.Or(err, t.tell(ctx, e, e.Pull.Number, pullNote(e)))
	}
	if e.Issue != 0 {
		err = cmp.Or(err, t.tell(ctx, e, e.Issue, issueNote(e)))
	}
	return err
}

// weigh returns the entry as it then is.
func (t *Tender) weigh(ctx context.Context, l look, e stored.Entry) (stored.Entry, error) {
	sight, err := l.at(ctx, e)
	if err != nil {
		return e, err
	}
	err = t.Store.Update(func(q *stored.Queue) error {
		// If it has moved meanwhile, the next pass looks again.
		if now := q.Entry(e.ID); now != nil && reflect.DeepEqual(*now, e) {
			Weigh(q, now, sight, t.MostRounds)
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
	if err := t.Route.SetNote(ctx, number, note); err != nil {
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
