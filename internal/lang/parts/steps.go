package parts

import (
	"slices"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

// A flat is what expansion has made so far. Its `hats`, `params` and `events`
// may each hold a key twice, until the end, where that is judged.
type flat struct{ *node }

func newFlat() flat {
	f := flat{&node{Kind: yamltree.Map}}
	for _, section := range []string{"hats", "params", "events"} {
		f.Set(&node{Kind: yamltree.Map}, section)
	}
	return f
}

func (f flat) add(section string, entries ...yamltree.Entry) {
	f.Get(section).Entries = append(f.Get(section).Entries, entries...)
}

func (f flat) addAll(from *node) {
	for section := range f.All() {
		if more := from.Get(section.Text); more != nil {
			f.add(section.Text, more.Entries...)
		}
	}
}

// A link is what an entry gets from the steps around it.
type link struct {
	// triggers are the topics that lead to the entry.
	triggers []*node
	isStep   bool
	// followed is set if a step comes after it.
	followed bool
	fail     *node
}

// hats expands a mapping of entries. The triggers lead to the first.
func (s *scope) hats(entries *node, triggers []*node) flat {
	made := newFlat()
	for id, entry := range entries.All() {
		s.entry(made, id, entry, link{triggers: triggers})
		triggers = nil
	}
	return made
}

// entry adds the hats that an entry stands for. It gives the topics that lead
// on from it to a next step.
func (s *scope) entry(made flat, id, entry *node, from link) (onward []*node) {
	if entry.Kind != yamltree.Map {
		made.add("hats", yamltree.Entry{Key: id, Value: entry})
		return nil
	}
	s.importHat(id.Text, entry)
	if from.isStep && entry.Get("when") != nil {
		onward = slices.Clone(from.triggers)
	}
	from.triggers = slices.Concat(from.triggers, entry.Get("triggers").List())
	first := len(made.Get("hats").Entries)
	switch s.form(id, entry) {
	case "use":
		onward = append(onward, s.usePart(made, id, entry, from)...)
	case "steps":
		onward = append(onward, s.steps(made, entry, from)...)
	default:
		made.add("hats", yamltree.Entry{Key: id, Value: entry})
		return append(onward, chain(id, entry, from)...)
	}
	if hats := made.Get("hats").Entries; first < len(hats) {
		s.passOn(id, entry, hats[first])
	}
	return onward
}

// form tells whether an entry is a `use`, `steps` or, with "", one hat.
func (s *scope) form(id, entry *node) (form string) {
	for _, keys := range [][]*grammar.Shape{grammar.UseKeys, grammar.StepKeys} {
		main := keys[0].Name
		switch value := entry.Get(main); {
		case value == nil:
			for _, key := range keys[1:] {
				if stray := entry.Entry(key.Name).Key; stray != nil {
					s.errorf(stray, "hat-body", "%s belongs beside %s, which %s does not have%s", key.Name, main, id.Text, elsewhere[key.Name])
					entry.Delete(key.Name)
				}
			}
		case value.Kind == yamltree.Null: // refused already
			s.whole = false
		case form != "":
			s.abandon(entry.Entry(main).Key, "hat-body", "%s has both use and steps; make the part one of the steps", id.Text)
		default:
			form = main
		}
	}
	return form
}

var elsewhere = map[string]string{"fail": "; for one command, put it inside run"}

func (s *scope) steps(made flat, group *node, from link) []*node {
	steps := group.Get("steps")
	if len(steps.Entries) == 0 {
		s.abandon(steps, "value", "steps must not be empty")
	}
	if fail := group.Get("fail"); fail != nil {
		from.fail = fail
	}
	for i, step := range steps.Entries {
		followed := from.followed || i < len(steps.Entries)-1
		from.triggers = s.entry(made, step.Key, step.Value, link{from.triggers, true, followed, from.fail})
	}
	return from.triggers
}

// chain wires one hat, and gives the topic by which it leads on.
func chain(id, hat *node, from link) []*node {
	if len(from.triggers) > len(hat.Get("triggers").List()) {
		hat.Set(list(id, from.triggers...).Clone(), "triggers")
	}
	if !from.isStep {
		return nil
	}
	done := yamltree.String(id.Text+".done", id.Pos)
	var onward *node
	switch run, choices := hat.Get("run"), hat.Get("ask", "choices"); {
	case run != nil:
		if from.fail != nil {
			setDefault(run, "fail", from.fail.Clone())
		}
		onward = setDefault(run, "ok", done)
	case choices != nil && len(choices.Entries) > 0:
		onward = choices.Entries[0].Key
	case hat.Get("for_each") != nil:
		onward = hat.Get("for_each", "done")
	case hat.Get("publish") != nil:
		onward = hat.Get("publish", "topic")
	case hat.Get("ask") == nil:
		if topics := setDefault(hat, "publishes", list(id, done)).Items; len(topics) > 0 {
			onward = topics[0]
		}
	}
	if onward == nil {
		return nil
	}
	return []*node{onward.Clone()}
}

func list(at *node, items ...*node) *node {
	return &node{Kind: yamltree.List, Pos: at.Pos, Items: items}
}

func setDefault(n *node, key string, value *node) *node {
	if n.Get(key) == nil {
		n.Set(value, key)
	}
	return n.Get(key)
}

// passOn gives the first hat of a part or of steps the other keys of its entry.
func (x *expander) passOn(id, entry *node, first yamltree.Entry) {
	if when := entry.Entry("when").Key; when != nil && first.Value.Get("when") != nil {
		x.errorf(when, "conflict", "%s starts with %s, which has a when of its own; guard a hat that comes before it", id.Text, first.Key.Text)
	}
	keys := &node{Kind: yamltree.Map}
	for _, e := range entry.Entries {
		if !grammar.Hat.Field(e.Key.Text).Versioned && e.Key.Text != "triggers" {
			keys.Put(e)
		}
	}
	setKeys(first.Value, keys)
}

// checkIDs refuses two hats with one id, and keeps the first.
func (x *expander) checkIDs(made flat) {
	hats, first := made.Get("hats"), map[string]*node{}
	hats.Entries = slices.DeleteFunc(hats.Entries, func(e yamltree.Entry) bool {
		other := first[e.Key.Text]
		if other == nil {
			first[e.Key.Text] = e.Key
			return false
		}
		cure := "give one of them another id"
		if e.Key.Pos.Use != nil || other.Pos.Use != nil {
			cure = "start a part's ids with `this`, or rename one with `ids`"
		}
		x.abandon(e.Key, "duplicate-hat", "there is already a hat %s, at %s; %s", e.Key.Text, place(other.Pos), cure)
		return true
	})
}
