package host

import (
	"maps"
	"reflect"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
)

// An attempt is one scope's try at an item. A list that is read again, as after
// a resume, gives an item that failed a new scope, which replaces the old.
type attempt struct {
	hat, within, key string
	value            eventloop.Payload
	// replaces is the earlier attempt, until this one has its worktree.
	replaces string
	// inherited says that it took over that one's work, and did none itself.
	inherited bool

	failed bool
	// unmerged is the event that closed it, if only its merge failed.
	unmerged *eventloop.Event
	// stale says that the run has been resumed since it failed.
	stale bool
}

// attempts holds those that are open or have failed, by scope.
type attempts map[string]*attempt

func (h *Host) observeAttempts(step journal.Step) {
	if step.Resumed != nil {
		for _, a := range h.attempts {
			a.stale = a.failed
		}
	}
	if step.Ended != nil && !step.Finished.Interrupted {
		if open, ok := step.Ended.Work.(eventloop.OpenWorktree); ok {
			a := h.attempts[open.Scope]
			a.inherited = a.inherited || len(step.Finished.Events) > 0
			h.retire(a.replaces)
			a.replaces = ""
		}
	}
	for _, effect := range step.Effects {
		switch e := effect.(type) {
		case eventloop.ItemsListed:
			h.retireUnlisted(e)
		case eventloop.ItemStarted:
			h.startAttempt(e)
		case eventloop.ItemEnded:
			h.endAttempt(e, step)
		}
	}
}

func (h *Host) retireUnlisted(e eventloop.ItemsListed) {
	for scope, a := range h.attempts {
		if a.stale && a.hat == e.Hat && a.within == e.Scope && !slices.Contains(e.Keys, a.key) {
			h.retire(scope)
		}
	}
}

func (h *Host) startAttempt(e eventloop.ItemStarted) {
	if again := h.attempts[e.Scope]; again != nil {
		again.failed, again.stale, again.unmerged = false, false, nil
		return
	}
	a := &attempt{hat: e.Hat, within: job.Outer(e.Scope), key: e.Item, value: e.Value}
	for _, scope := range slices.Sorted(maps.Keys(h.attempts)) {
		if old := h.attempts[scope]; old.failed && old.hat == a.hat && old.within == a.within && old.key == a.key && (old.stale || old.value == a.value) {
			a.replaces = scope
		}
	}
	if h.attempts[e.Scope] = a; e.Worktree != e.Scope {
		h.retire(a.replaces)
	}
}

func (h *Host) endAttempt(e eventloop.ItemEnded, step journal.Step) {
	a := h.attempts[e.Scope]
	switch {
	case a == nil:
	case e.OK:
		delete(h.attempts, e.Scope)
		h.leave(leftover{scope: e.Scope})
	default:
		a.failed = true
		if step.Ended != nil {
			if merge, ok := step.Ended.Work.(eventloop.MergeWorktree); ok && merge.Scope == e.Scope {
				a.unmerged = &eventloop.Event{Topic: e.Topic, Payload: e.Payload}
			}
		}
	}
}

// retire forgets an attempt that can never be reopened, and those within it.
func (h *Host) retire(scope string) {
	for inner, a := range h.attempts {
		if scope != "" && job.Within(inner, scope) {
			delete(h.attempts, inner)
			delete(h.scopes, inner)
			h.leave(leftover{inner, a.key})
		}
	}
}

func (h *Host) leave(l leftover) {
	if t := h.trees[l.scope]; t != nil {
		t.close()
		delete(h.trees, l.scope)
		h.leftovers = append(h.leftovers, l)
	}
}

// heirloom returns the scope whose finished work a new one may merge in place
// of doing it again, and the event that closed it. Work gets one such chance:
// if a gate refuses it twice, the fault is likely its own.
func (h *Host) heirloom(scope string) (from string, closer *eventloop.Event) {
	a := h.attempts[scope]
	old := h.attempts[a.replaces]
	if old == nil || !old.stale || old.inherited || !asksNoMore(a.value.Value(), old.value.Value()) {
		return "", nil
	}
	return a.replaces, old.unmerged
}

// asksNoMore reports that an item is as it was, but that its lists may be
// shorter, as one of dependencies is once those are done.
func asksNoMore(now, before any) bool {
	switch now := now.(type) {
	case map[string]any:
		before, _ := before.(map[string]any)
		return !slices.ContainsFunc(slices.Collect(maps.Keys(now)), func(key string) bool { return !asksNoMore(now[key], before[key]) })
	case []any:
		before, _ := before.([]any)
		return !slices.ContainsFunc(now, func(element any) bool {
			return !slices.ContainsFunc(before, func(old any) bool { return reflect.DeepEqual(element, old) })
		})
	}
	return reflect.DeepEqual(now, before)
}
