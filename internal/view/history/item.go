package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/plain"
)

// An Item is one element of a for_each, or one worker of a wave. A key that
// its hat lists again is the same item, begun anew.
type Item struct {
	Hat, Key string
	// Scope and Value are empty until it starts.
	Scope string
	Value eventloop.Payload
	// Parent is nil in the top scope.
	Parent *Item
	Items  []*Item

	Outcome Outcome
	// Reason says why it failed or is blocked.
	Reason string

	// Worker marks one of a wave.
	Worker bool
	// turns counts the agent turns within it, and writers those that were not read-only.
	turns, writers int
}

// Title is what the item calls itself, if that says more than its key.
func (it *Item) Title() string {
	const width = 120
	var fields struct{ Title, Name, Summary, Text, Description string }
	// Most items are not objects with such fields, and then the key says it all.
	_ = json.Unmarshal([]byte(it.Value), &fields)
	title := cmp.Or(fields.Title, fields.Name, fields.Summary, fields.Text, fields.Description)
	if title == it.Key {
		return ""
	}
	return plain.Line(title, width)
}

type itemName struct {
	parent   *Item
	hat, key string
}

// ItemOf returns the item whose scope is open under that name, or nil.
func (s *Story) ItemOf(scope string) *Item { return s.scopes[scope] }

func (s *Story) item(within, hat, key string) *Item {
	name := itemName{s.scopes[within], hat, key}
	if s.listed[name] == nil {
		it, siblings := &Item{Hat: hat, Key: key, Parent: name.parent}, &s.Items
		if it.Parent != nil {
			siblings = &it.Parent.Items
		}
		s.listed[name], *siblings = it, append(*siblings, it)
	}
	return s.listed[name]
}

func (s *Story) listItems(e eventloop.ItemsListed) {
	for i, key := range e.Keys {
		// A key that is only a position means different work in each list.
		name := itemName{s.scopes[e.Scope], e.Hat, key}
		if old := s.listed[name]; old != nil && old.Outcome == OK && old.writers > 0 && !old.Worker && key == strconv.Itoa(i+1) {
			delete(s.listed, name)
		}
		it := s.item(e.Scope, e.Hat, key)
		it.Outcome, it.Reason = Pending, ""
	}
}

func (s *Story) startItem(e eventloop.ItemStarted) {
	it := s.item(job.Outer(e.Scope), e.Hat, e.Item)
	it.Scope, it.Value, it.Outcome, it.Reason = e.Scope, e.Value, Working, ""
	s.scopes[e.Scope] = it
}

func (s *Story) endItem(e eventloop.ItemEnded) {
	it := s.item(e.Within, e.Hat, e.Key)
	it.Value, it.Reason, it.Outcome = e.Item, e.Reason, OK
	if e.Scope == "" {
		it.Outcome = Blocked
		return
	}
	if !e.OK {
		it.Outcome, it.Reason = Failed, whyFailed(e.Result)
	}
	delete(s.scopes, e.Scope)
	delete(s.latest, e.Scope)
}

// whyFailed adds to an item's reason what the event that failed it had to say.
func whyFailed(r eventloop.Result) string {
	const width = 600
	said := r.Payload.Text()
	if payload := gjson.Parse(string(r.Payload)); payload.IsObject() {
		said = payload.Get("summary").Str
	}
	// The item may have ended well, and its merge failed.
	if said == "" || r.Reason != "it ended with "+r.Topic {
		return r.Reason
	}
	return r.Reason + ": " + plain.Line(said, width)
}

func (it *Item) noteTurn(turn eventloop.StartTurn) {
	if it != nil {
		it.Worker = turn.Worker
	}
	for ; it != nil; it = it.Parent {
		if it.turns++; turn.Writes == nil || len(turn.Writes) > 0 {
			it.writers++
		}
	}
}

// Tasks returns the items that are units of work. It leaves out waves, and lists
// whose agents have all been read-only, such as a panel of reviewers.
func Tasks(items []*Item) []*Item {
	turns, writers := map[string]int{}, map[string]int{}
	for _, it := range items {
		turns[it.Hat] += it.turns
		if !it.Worker {
			writers[it.Hat] += it.writers
		}
	}
	return slices.DeleteFunc(slices.Clone(items), func(it *Item) bool { return turns[it.Hat] > 0 && writers[it.Hat] == 0 })
}

// Progress counts items. Failed includes the blocked.
type Progress struct {
	Done    int `json:"done"`
	Failed  int `json:"failed"`
	Running int `json:"running"`
	Total   int `json:"total"`
}

// String is empty when there are no items.
func (p Progress) String() string {
	if p.Total == 0 {
		return ""
	}
	text := fmt.Sprintf("%d of %d done", p.Done, p.Total)
	if p.Failed > 0 {
		text += fmt.Sprintf(", %d failed", p.Failed)
	}
	if p.Running > 0 {
		text += fmt.Sprintf(", %d under way", p.Running)
	}
	return text
}

// Progress counts the tasks of the top scope, or with none, all its items.
func (s *Story) Progress() Progress {
	items := Tasks(s.Items)
	if len(items) == 0 {
		items = s.Items
	}
	counts := map[Outcome]int{}
	for _, it := range items {
		counts[it.Outcome]++
	}
	return Progress{Done: counts[OK], Failed: counts[Failed] + counts[Blocked], Running: counts[Working], Total: len(items)}
}
