package eventloop

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ralph/ralph/hats"
)

// maxDepth stops a for_each that triggers itself inside its own items.
const maxDepth = 16

// A Result says how one item ended. It is an element of `results` in the
// payload of a for_each's `done` topic.
type Result struct {
	Key  string  `json:"key"`
	Item Payload `json:"item"`
	OK   bool    `json:"ok"`
	// Topic and Payload are of the event that ended the item, if one did.
	Topic   string  `json:"topic"`
	Payload Payload `json:"payload"`
	Reason  string  `json:"reason"`
}

// forEach returns the body of the hat whose items are open in the scope.
func (l *Loop) forEach(s *scope) *hats.ForEach { return l.workflow.Hat(s.active.hat).ForEach }

func (l *Loop) startForEach(s *scope, h *hats.Hat) {
	if strings.Count(s.Scope, "/") >= maxDepth {
		why := fmt.Sprintf("scopes are nested %d deep: %s is triggered inside its own items", maxDepth, h.ID)
		l.halt(Ending{Reason: Failed, Hat: h.ID, Detail: why})
		l.fail(s, why)
		return
	}
	ev := l.evaluation(s, s.active.events)
	fan := newFanout(value(ev, h.ForEach.Concurrency, 1))
	fan.copy, fan.shared = value[[]string](ev, h.ForEach.Copy, nil), value[[]string](ev, h.ForEach.Shared, nil)
	for i, v := range value[[]any](ev, h.ForEach.Items, nil) {
		it := describeItem(ev, h.ForEach, i, v)
		if _, taken := fan.index[it.key]; taken && ev.err == nil {
			ev.err = fmt.Errorf("two items have the key %q; give for_each a `key` that tells them apart", it.key)
		}
		fan.add(it)
	}
	switch {
	case l.faulted(s, ev):
	case len(fan.items) == 0 && !h.ForEach.AllowEmpty:
		l.fail(s, "its list of items is empty; set allow_empty if that is no fault")
	default:
		l.fanOut(s, fan)
	}
}

func describeItem(outer *evaluation, each *hats.ForEach, index int, v any) *item {
	it := &item{index: index, value: PayloadOf(v), key: fmt.Sprint(index + 1)}
	switch v.(type) {
	case string, int, float64, bool:
		it.key = it.value.Text()
	}
	ev := outer.forItem(it)
	it.key = value(ev, each.Key, it.key)
	ev = ev.forItem(it)
	it.parallel = value(ev, each.Parallel, true)
	it.isolated = value(ev, each.Isolate, false)
	it.after = value[[]string](ev, each.After, nil)
	if outer.err = ev.err; it.key == "" && outer.err == nil {
		outer.err = fmt.Errorf("item %d has an empty key", index+1)
	}
	return it
}

func (l *Loop) fanOut(s *scope, fan *fanout) {
	keys := make([]string, len(fan.items))
	for i, it := range fan.items {
		keys[i] = it.key
	}
	s.active.fan, s.active.phase = fan, fanned
	l.addEffect(ItemsListed{Hat: s.active.hat, Place: s.Place, Keys: keys})
}

// itemResult gives the result of an item whose scope is over. Of several closing
// events, a failure outweighs a success.
func (l *Loop) itemResult(s *scope, it *item) Result {
	r := Result{Key: it.key, Item: it.value}
	if it.scope.ending != nil {
		r.Reason = it.scope.ending.Detail
		return r
	}
	if it.work != nil {
		r.OK = true
		return r
	}
	each := l.forEach(s)
	for _, e := range it.scope.closers {
		r.Topic, r.Payload = e.Topic, e.Payload
		aborts := hats.MatchAny(each.Abort, e.Topic)
		if aborts && s.active.fan.abort == nil {
			s.active.fan.abort = &e
		}
		r.OK = hats.MatchAny(each.OK, e.Topic) && !hats.MatchAny(each.Failed, e.Topic)
		if !r.OK {
			r.Reason = "it ended with " + e.Topic
			break
		}
	}
	return r
}

// gather publishes what came of a for_each whose items have all ended.
func (l *Loop) gather(s *scope) {
	a, each := s.active, l.forEach(s)
	done := struct {
		OK      []string `json:"ok"`
		Failed  []string `json:"failed"`
		Results []Result `json:"results"`
	}{[]string{}, []string{}, []Result{}}
	for _, it := range a.fan.items {
		done.Results = append(done.Results, it.result)
		if it.result.OK {
			done.OK = append(done.OK, it.key)
		} else {
			done.Failed = append(done.Failed, it.key)
		}
	}
	switch abort := a.fan.abort; {
	case abort != nil && l.route(s, []Event{*abort})[0].routed():
		a.emit(*abort)
	case len(done.Failed) > 0 && l.isPromise(each.Done):
		ending := Ending{Reason: Failed, Detail: a.hat + " cannot complete the run"}
		a.fan.blame(&ending)
		l.giveUp(s, PayloadOf(done), ending)
	default:
		a.emit(Event{Topic: each.Done, Payload: PayloadOf(done)})
	}
}

// blame names the failed items in an ending.
func (f *fanout) blame(e *Ending) {
	for _, it := range f.items {
		if it.result.OK {
			continue
		}
		e.Detail += fmt.Sprintf("\nitem %s failed: %s", it.key, it.result.Reason)
		if it.scope != nil && it.scope.ending != nil {
			e.Spent = cmp.Or(e.Spent, it.scope.ending.Spent)
		}
	}
}
