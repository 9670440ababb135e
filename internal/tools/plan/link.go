package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
)

// link gives the tasks their keys, and ties them to parents and dependencies.
func (p *Plan) link() {
	p.assignKeys()
	p.Acceptance = lists.OrEmpty(p.Acceptance)
	for _, t := range p.Tasks {
		t.Leaf, t.Parallel = true, t.Parallel && !t.Checkpoint && !t.Sequential
		t.Acceptance, t.Files = lists.OrEmpty(t.Acceptance), lists.OrEmpty(t.Files)
		if parent := t.parent; parent != nil {
			parent.children, parent.Leaf = append(parent.children, t), false
			t.Parent, t.Optional = parent.Key, t.Optional || parent.Optional
		}
		p.resolveDependencies(t)
	}
}

func (p *Plan) assignKeys() {
	byID := map[string][]*Task{}
	for _, t := range p.Tasks {
		byID[t.ID] = append(byID[t.ID], t)
	}
	for _, t := range p.Tasks {
		twins := byID[t.ID]
		t.Key = t.ID
		if len(twins) == 1 {
			continue
		}
		n := slices.Index(twins, t) + 1
		t.Key = fmt.Sprintf("%s#%d", t.ID, n)
		for byID[t.Key] != nil {
			t.Key += "#"
		}
		if n > 1 {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s: duplicate id %s, first at %s: this task's key is %s", t.place(), t.ID, twins[0].place(), t.Key))
		}
	}
}

func (p *Plan) resolveDependencies(t *Task) {
	names := t.DependsOn
	t.DependsOn = []string{}
	for _, name := range names {
		found := p.matches(name)
		if len(found) == 0 {
			t.unknown, t.DependsOn = append(t.unknown, name), append(t.DependsOn, name)
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s: %s depends on %s, which is not in the plan", t.place(), t.Key, name))
		}
		for _, other := range found {
			if !slices.Contains(t.needs, other) && !t.isBelow(other) && !other.isBelow(t) {
				t.needs, t.DependsOn = append(t.needs, other), append(t.DependsOn, other.Key)
			}
		}
	}
}

func (t *Task) isBelow(other *Task) bool {
	return t.parent != nil && (t.parent == other || t.parent.isBelow(other))
}

// splitNames parts "A, B", and drops the ways of saying that there are none.
func splitNames(lists []string) []string {
	var names []string
	for name := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if name = strings.TrimSpace(lastAside().ReplaceAllString(name, "")); name != "" && !nothing().MatchString(name) {
			names = append(names, name)
		}
	}
	return names
}

// matches returns the tasks that a name means, in the strictest reading that
// finds any: a key, an id, the id in another case or padding, its number alone.
func (p *Plan) matches(name string) []*Task {
	loose := padNumbers(strings.TrimSuffix(strings.TrimSuffix(name, ".md"), "."))
	for _, means := range []func(*Task) bool{
		func(t *Task) bool { return t.Key == name },
		func(t *Task) bool { return t.ID == name },
		func(t *Task) bool { return padNumbers(t.ID) == loose },
		func(t *Task) bool { return strings.TrimLeft(padNumbers(t.ID), "ABCDEFGHIJKLMNOPQRSTUVWXYZ-") == loose },
	} {
		if found := lists.Filter(p.Tasks, means); len(found) > 0 && name != "" {
			return found
		}
	}
	return nil
}

func (p *Plan) find(name string) (*Task, error) {
	switch found := p.matches(name); len(found) {
	case 0:
		return nil, fmt.Errorf("%s has no task %q: %s", p.Path, name, phrase.Hint(name, keys(p.Tasks)))
	case 1:
		return found[0], nil
	default:
		var choices []string
		for _, t := range found {
			choices = append(choices, fmt.Sprintf("%s (%s)", t.Key, t.place()))
		}
		return nil, fmt.Errorf("%q is a duplicate id, and could mean %s: give the key", name, strings.Join(choices, " or "))
	}
}

func keys(tasks []*Task) []string {
	list := make([]string, len(tasks))
	for i, t := range tasks {
		list[i] = t.Key
	}
	return list
}
