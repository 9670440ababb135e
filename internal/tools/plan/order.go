package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
)

// isWork reports whether a task is something to do, and not just a heading over
// others. A parent has work of its own if it has a check, or if all its subtasks are optional or dropped.
func (t *Task) isWork() bool { return t.ownWork || t.Verify != "" || len(t.required()) == 0 }

func (t *Task) required() []*Task {
	return lists.Filter(t.children, func(child *Task) bool { return (!child.Optional || t.Optional) && !isDropped(child.Status) })
}

// remaining returns the work that must be done before t counts as finished.
func (t *Task) remaining() []*Task {
	if t.isWork() && !t.Done {
		return []*Task{t}
	}
	return t.remainingBelow()
}

func (t *Task) remainingBelow() []*Task {
	var left []*Task
	for _, child := range t.required() {
		left = append(left, child.remaining()...)
	}
	return left
}

// waitsFor returns the unfinished work below t, and that which t or a task
// above it depends on.
func (t *Task) waitsFor() []*Task {
	waits := t.remainingBelow()
	for level := t; level != nil; level = level.parent {
		for _, need := range level.needs {
			waits = append(waits, lists.Filter(need.remaining(), func(w *Task) bool { return !slices.Contains(waits, w) })...)
		}
	}
	return waits
}

// Check names a dependency cycle among the unfinished tasks.
func (p *Plan) Check() error {
	_, err := p.order()
	return err
}

// order returns the unfinished work as written, stories by priority, except
// that a task's dependencies are pulled in front of it.
func (p *Plan) order() ([]*Task, error) {
	work := lists.Filter(p.Tasks, func(t *Task) bool { return t.isWork() && !t.Done })
	if p.Format != Markdown && p.Format != TaskFiles {
		slices.SortStableFunc(work, func(a, b *Task) int { return cmp.Compare(a.rank(), b.rank()) })
	}
	s := sorter{placed: map[*Task]bool{}}
	for _, t := range work {
		if err := s.place(t, nil); err != nil {
			return nil, err
		}
	}
	return s.sorted, nil
}

func (t *Task) rank() float64 {
	switch {
	case t.Priority != nil:
		return *t.Priority
	case t.parent != nil:
		return t.parent.rank()
	}
	return math.Inf(1)
}

type sorter struct {
	sorted []*Task
	// placed is false for a task whose dependencies are still being placed.
	placed map[*Task]bool
}

func (s *sorter) place(t *Task, path []*Task) error {
	if placed, met := s.placed[t]; placed {
		return nil
	} else if met {
		cycle := strings.Join(keys(path[slices.Index(path, t):]), " -> ")
		return fmt.Errorf("%s: dependency cycle %s -> %s: remove one of these dependencies", t.place(), cycle, t.Key)
	}
	s.placed[t] = false
	for _, need := range t.waitsFor() {
		if err := s.place(need, append(path, t)); err != nil {
			return err
		}
	}
	s.placed[t], s.sorted = true, append(s.sorted, t)
	return nil
}
