// Package items tells how the items of a for_each stand, from the run's journal.
package items

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/phrase"
)

// An item that ends well may name a status of its own, in its last payload.
const (
	pending    = "pending"
	inProgress = "in_progress"
	complete   = "complete"
	failed     = "failed"
)

// An Item is one element of a for_each's list.
type Item struct {
	Key    string `json:"key"`
	Status string `json:"status"`
}

// A List holds every item that one hat has listed in one scope, each as it was last left.
type List []Item

// Read returns the items of a for_each hat, in the caller's scope or the nearest around it.
func Read(run job.Context, hat string) (List, error) {
	var player journal.Player
	t := tracker{hat: hat, caller: run.Scope}
	_, err := player.Replay(workspace.Run{Dir: run.RunDir}.Journal(), func(step journal.Step) {
		for _, effect := range step.Effects {
			t.observe(effect)
		}
	})
	if err != nil {
		return nil, err
	}
	return t.list, checkHat(player.Loop.Workflow(), hat)
}

func checkHat(w *hats.Workflow, id string) error {
	var ids []string
	for _, h := range w.Hats {
		if h.ForEach != nil {
			ids = append(ids, h.ID)
		}
	}
	if !slices.Contains(ids, id) {
		return fmt.Errorf("%q is not a for_each hat of this run: %s", id, phrase.Hint(id, ids))
	}
	return nil
}

var placeholder = lazy.Compile(`\{status ([^{}\n]+)\}`)

// Fill replaces each {status KEY} in text. An item that is not listed yet is pending.
func (l List) Fill(text string) string {
	statuses := map[string]string{}
	for _, item := range l {
		statuses[item.Key] = item.Status
	}
	return placeholder().ReplaceAllStringFunc(text, func(found string) string {
		return cmp.Or(statuses[placeholder().FindStringSubmatch(found)[1]], pending)
	})
}

// A tracker folds a run's effects into a List.
type tracker struct {
	hat, caller string
	// scope is where the hat made the list.
	scope string
	list  List
	index map[string]int
}

func (t *tracker) observe(effect eventloop.Effect) {
	switch e := effect.(type) {
	case eventloop.ItemsListed:
		if e.Hat == t.hat && job.Within(t.caller, e.Scope) {
			t.listed(e)
		}
	case eventloop.ItemStarted:
		if t.follows(e.Hat, job.Outer(e.Scope)) {
			t.set(e.Item, inProgress)
		}
	case eventloop.ItemEnded:
		if t.follows(e.Hat, e.Within) {
			t.set(e.Key, statusAfter(e))
		}
	}
}

func (t *tracker) listed(e eventloop.ItemsListed) {
	if !t.follows(e.Hat, e.Scope) {
		t.scope, t.list, t.index = e.Scope, nil, map[string]int{}
	}
	for _, key := range e.Keys {
		t.set(key, pending)
	}
}

func (t *tracker) follows(hat, scope string) bool {
	return t.index != nil && hat == t.hat && scope == t.scope
}

func (t *tracker) set(key, status string) {
	if _, known := t.index[key]; !known {
		t.index[key], t.list = len(t.list), append(t.list, Item{Key: key})
	}
	t.list[t.index[key]].Status = status
}

func statusAfter(e eventloop.ItemEnded) string {
	switch {
	case e.OK:
		return cmp.Or(gjson.Get(string(e.Payload), "status").Str, complete)
	case e.Scope == "":
		return pending // it never started
	}
	return failed
}
