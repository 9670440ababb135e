package eventloop

import (
	"fmt"
	"slices"
	"strings"
)

// A fanout is the items of one activation of a for_each hat, or of a wave.
type fanout struct {
	items []*item
	index map[string]int
	// open lists the items that have started and not ended, in item order.
	open []*item
	// next is where to look for an item that has not started.
	next        int
	concurrency int
	abort       *Event
	// copy and shared hold the globs for isolated items.
	copy, shared []string
}

// An item is one element of the list, and what has become of it.
type item struct {
	key      string
	index    int
	value    Payload
	parallel bool
	isolated bool
	after    []string
	// work is the event of a wave's worker.
	work *Event

	state itemState
	// parked marks an isolated item that gave up its slot to wait for a person.
	parked bool
	scope  *scope
	result Result
}

type itemState int

const (
	itemPending itemState = iota
	itemOpening           // it needs its worktree
	itemWorking
	itemMerging // its work is good, and needs to be merged
	itemEnded
)

func newFanout(concurrency int) *fanout {
	return &fanout{concurrency: max(1, concurrency), index: map[string]int{}}
}

func (f *fanout) add(it *item) {
	f.index[it.key] = len(f.items)
	f.items = append(f.items, it)
}

// driveItems moves the open items on, starts what may start, and reports
// whether anything happened.
func (l *Loop) driveItems(s *scope) bool {
	f, moved := s.active.fan, false
	for _, it := range slices.Clone(f.open) {
		moved = l.driveItem(s, it) || moved
	}
	if moved || l.startItem(s) {
		return true
	}
	if len(f.open) > 0 || l.holding() && f.next < len(f.items) {
		return false
	}
	for _, it := range f.items[f.next:] {
		if it.state == itemPending {
			l.skipItem(s, it, "it waits, directly or not, for itself: after "+strings.Join(it.after, ", "))
		}
	}
	if l.forEach(s) != nil {
		l.gather(s)
	} else {
		l.gatherWave(s)
	}
	return true
}

// driveItem reports whether the item's state changed.
func (l *Loop) driveItem(s *scope, it *item) bool {
	f := s.active.fan
	if it.state != itemWorking {
		l.startWorktreeJob(s, it)
		return false
	}
	if it.parked && !it.scope.waitsForPerson() && f.slotsUsed() >= f.concurrency {
		return false
	}
	l.drive(it.scope)
	if !it.scope.over() {
		was := it.parked
		it.parked = it.isolated && it.scope.waitsForPerson()
		return it.parked != was
	}
	it.result, it.parked = l.itemResult(s, it), false
	if it.result.OK && it.isolated {
		it.state = itemMerging
	} else {
		l.endItem(s, it)
	}
	return true
}

// slotsUsed counts the items that take up the concurrency. An isolated item that
// waits for a person takes no slot. Nor does one that waits for its merge, unless
// the concurrency is 1: then the next item must start from its work.
func (f *fanout) slotsUsed() (used int) {
	for _, it := range f.open {
		if !it.parked && (it.state != itemMerging || f.concurrency == 1) {
			used++
		}
	}
	return used
}

// startItem starts the first item that may start, or skips one that never can.
func (l *Loop) startItem(s *scope) bool {
	f := s.active.fan
	for f.next < len(f.items) && f.items[f.next].state != itemPending {
		f.next++
	}
	if l.holding() || f.slotsUsed() >= f.concurrency {
		return false
	}
	for _, it := range f.items[f.next:] {
		if it.state != itemPending {
			continue
		}
		switch obstacle, waits := f.obstacle(it); {
		case obstacle != "":
			l.skipItem(s, it, obstacle)
		case waits:
			continue
		case slices.ContainsFunc(f.open, func(o *item) bool { return !o.parked && (!o.parallel || !it.parallel) }):
			return false
		default:
			l.openItem(s, it)
		}
		return true
	}
	return false
}

// obstacle says why an item can never start, or that it cannot yet. A key that
// is not in the list stands for work that was done before.
func (f *fanout) obstacle(it *item) (never string, notYet bool) {
	if f.abort != nil {
		return "it was not started, because of " + f.abort.Topic, false
	}
	for _, key := range it.after {
		at, listed := f.index[key]
		switch {
		case !listed:
		case f.items[at].state != itemEnded:
			notYet = true
		case !f.items[at].result.OK:
			return "it is blocked by " + key, false
		}
	}
	return "", notYet
}

func (l *Loop) openItem(s *scope, it *item) {
	f := s.active.fan
	at, _ := slices.BinarySearchFunc(f.open, it, func(a, b *item) int { return a.index - b.index })
	f.open, it.state = slices.Insert(f.open, at, it), itemWorking
	if it.isolated {
		it.state = itemOpening
	}
	fresh := it.scope == nil
	if fresh {
		it.scope = newScope(s, l.placeFor(s, it))
		it.scope.item = it
	}
	l.addEffect(ItemStarted{Hat: s.active.hat, Place: it.scope.Place, Value: it.value})
	if fresh {
		l.beginItem(it.scope)
	} else {
		l.revive(it.scope)
	}
}

func (l *Loop) beginItem(s *scope) {
	if s.isWorker() {
		s.active = &activation{hat: s.parent.active.hat, events: []Event{*s.item.work}}
		return
	}
	l.publish(s, s.parent.active.hat, Event{Topic: l.forEach(s.parent).Start, Payload: s.item.value})
}

func (l *Loop) placeFor(s *scope, it *item) Place {
	const longest = 40
	words := strings.FieldsFunc(strings.ToLower(it.key), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	l.scopes++
	name := strings.Join(append([]string{fmt.Sprint(l.scopes)}, words...), "-")
	at := Place{Scope: s.Scope + "/" + name[:min(len(name), longest)], Item: it.key, Worktree: s.Worktree}
	if it.isolated {
		at.Worktree = at.Scope
	}
	return at
}

func (l *Loop) skipItem(s *scope, it *item, why string) {
	it.result = Result{Key: it.key, Item: it.value, Reason: why}
	l.endItem(s, it)
}

func (l *Loop) endItem(s *scope, it *item) {
	f := s.active.fan
	f.open, it.state = slices.DeleteFunc(f.open, func(o *item) bool { return o == it }), itemEnded
	ended := ItemEnded{Hat: s.active.hat, Within: s.Scope, Result: it.result}
	if it.scope != nil {
		ended.Scope, ended.Ending = it.scope.Scope, it.scope.ending
	}
	l.addEffect(ended)
	if it.result.OK && it.work == nil {
		// Only a failed item is ever reopened.
		it.scope = nil
	}
}
