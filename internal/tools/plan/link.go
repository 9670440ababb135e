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
		if parent := t.parent; parent != nil {
			// Its Verify decides whether a parent is work.
			parent.describe()
			parent.children, t.Parent = append(parent.children, t), parent.Key
		}
	}
	for _, t := range p.Tasks {
		t.Leaf, t.Parallel = len(t.children) == 0, t.Parallel && !t.Checkpoint && !t.Sequential
		for above := t.parent; above != nil; above = above.parent {
			t.Optional = t.Optional || above.Optional
		}
		p.resolveDependencies(t)
	}
}

// adopt makes t a subtask, unless that would go round in a circle.
func (t *Task) adopt(child *Task) {
	if t != nil && t != child && !t.isBelow(child) {
		child.parent = t
	}
}

func (p *Plan) assignKeys() {
	byID := map[string][]*Task{}
	for _, t := range p.Tasks {
		byID[t.ID] = append(byID[t.ID], t)
	}
	seen := map[string]int{}
	for _, t := range p.Tasks {
		twins := byID[t.ID]
		t.Key = t.ID
		if len(twins) == 1 {
			continue
		}
		seen[t.ID]++
		n := seen[t.ID]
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
func splitNames(texts []string) []string {
	var names []string
	for name := range strings.SplitSeq(strings.Join(texts, ","), ",") {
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
	for reading, sought := range []string{name, name, loose, loose} {
		if found := p.index(reading)[sought]; len(found) > 0 && name != "" {
			return found
		}
	}
	return nil
}

// index returns the tasks by their names in one of the readings of [Plan.matches].
func (p *Plan) index(reading int) map[string][]*Task {
	if reading == len(p.names) {
		nameOf := []func(*Task) string{
			func(t *Task) string { return t.Key },
			func(t *Task) string { return t.ID },
			func(t *Task) string { return padNumbers(t.ID) },
			func(t *Task) string { return number(t.ID) },
		}[reading]
		byName := make(map[string][]*Task, len(p.Tasks))
		for _, t := range p.Tasks {
			name := nameOf(t)
			byName[name] = append(byName[name], t)
		}
		p.names = append(p.names, byName)
	}
	return p.names[reading]
}

// padNumbers makes TASK-2 sort before TASK-10, and equal TASK-002.
func padNumbers(id string) string {
	const width = 12
	return digits().ReplaceAllStringFunc(strings.ToUpper(id), func(n string) string { return strings.Repeat("0", max(0, width-len(n))) + n })
}

// number is an id without its prefix.
func number(id string) string { return strings.TrimLeft(padNumbers(id), "ABCDEFGHIJKLMNOPQRSTUVWXYZ-") }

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
