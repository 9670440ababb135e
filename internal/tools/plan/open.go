package plan

import (
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/text/lists"
)

// A Selection narrows a plan. From and To are inclusive, and may be empty.
type Selection struct {
	From, To string
	Optional bool
	// Reopen lists further statuses to take as runnable.
	Reopen []string
	// Context gives each task its own. Its prompt then needs only the plan's [Background].
	Context bool
}

// Work is what is left to do of a selection.
type Work struct {
	About
	// Total and Done count the selection's tasks, parents too.
	Total int `json:"total"`
	Done  int `json:"done"`
	// Tasks can run, in this order. Each depends only on earlier ones.
	Tasks   []Task    `json:"tasks"`
	Blocked []Blocked `json:"blocked"`
	// Skipped holds the keys of the optional and dropped tasks that were left out.
	Skipped []string `json:"skipped"`
	// FinishedParents holds the keys of unticked parents with nothing left below them.
	FinishedParents []string `json:"finished_parents"`
	Warnings        []string `json:"warnings"`
	// PassedOver holds those of the warnings that name open work which is no task.
	PassedOver []string `json:"passed_over,omitempty"`
}

// Blocked is an unfinished task that cannot run.
type Blocked struct {
	Key    string `json:"key"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"`
	Reason string `json:"reason"`
}

func (t *Task) blockedAs(reason string) Blocked {
	return Blocked{t.Key, t.ID, t.Title, t.Status, reason}
}

func (b Blocked) String() string { return fmt.Sprintf("%s %s: %s", b.Key, b.Title, b.Reason) }

// Open returns what is left to do. It fails on a dependency cycle.
func (p *Plan) Open(selection Selection) (*Work, error) {
	inRange, err := p.between(selection.From, selection.To)
	if err != nil {
		return nil, err
	}
	ordered, err := p.order()
	if err != nil {
		return nil, err
	}
	w := &Work{
		About: p.About, Total: len(inRange), Done: len(lists.Filter(inRange, func(t *Task) bool { return t.Done })),
		Tasks: []Task{}, Blocked: []Blocked{}, Skipped: []string{}, Warnings: lists.OrEmpty(p.Warnings), PassedOver: p.PassedOver,
		FinishedParents: []string{},
	}
	held, chosen := map[*Task]string{}, make(map[*Task]bool, len(inRange))
	for _, t := range inRange {
		chosen[t] = true
	}
	for _, t := range ordered {
		switch reason := t.obstacle(held, selection.Reopen); {
		case !chosen[t]:
			held[t] = "unfinished and outside the range"
		case t.Optional && !selection.Optional:
			held[t], w.Skipped = "optional and left out", append(w.Skipped, t.Key)
		case t.dropper() != nil:
			held[t], w.Skipped = t.dropper().Status, append(w.Skipped, t.Key)
		case reason != "":
			held[t], w.Blocked = "blocked", append(w.Blocked, t.blockedAs(reason))
		default:
			runnable := *t
			runnable.DependsOn = keys(t.waitsFor())
			if selection.Context {
				runnable.Context = t.context()
			}
			w.Tasks = append(w.Tasks, runnable)
		}
	}
	w.addEmptiedParents(inRange, selection.Reopen)
	return w, nil
}

// addEmptiedParents takes the open parents with nothing left below them. One
// whose status holds it back, as for a review, is not finished.
func (w *Work) addEmptiedParents(tasks []*Task, reopen []string) {
	for _, t := range tasks {
		switch {
		case t.Done || t.dropper() != nil || len(t.remaining()) > 0:
		case t.mayRun(reopen):
			w.FinishedParents = append(w.FinishedParents, t.Key)
		default:
			w.Blocked = append(w.Blocked, t.blockedAs("its status is "+t.Status))
		}
	}
}

func (t *Task) mayRun(reopen []string) bool {
	return isRunnable(t.Status) || slices.Contains(reopen, t.Status)
}

// obstacle says why t cannot run, given the tasks that will not and why.
func (t *Task) obstacle(held map[*Task]string, reopen []string) string {
	for level := t; level != nil; level = level.parent {
		switch {
		case level.Done || level.mayRun(reopen):
		case level == t:
			return "its status is " + t.Status
		default:
			return fmt.Sprintf("it is part of %s, whose status is %s", level.Key, level.Status)
		}
	}
	if len(t.unknown) > 0 {
		return fmt.Sprintf("it depends on %s, which is not in the plan", t.unknown[0])
	}
	for _, need := range t.waitsFor() {
		if why, ok := held[need]; ok {
			return fmt.Sprintf("it depends on %s, which is %s", need.Key, why)
		}
	}
	return ""
}

// dropper returns the task, t or one above it, whose status says that t is no longer wanted.
func (t *Task) dropper() *Task {
	if t == nil || isDropped(t.Status) {
		return t
	}
	return t.parent.dropper()
}

// between returns the tasks from one to another as written, with the last one's subtasks.
func (p *Plan) between(from, to string) ([]*Task, error) {
	first, err := p.position(from, 0)
	if err != nil {
		return nil, err
	}
	last, err := p.position(to, len(p.Tasks)-1)
	if err != nil {
		return nil, err
	}
	end := last + 1
	for end < len(p.Tasks) && p.Tasks[end].isBelow(p.Tasks[last]) {
		end++
	}
	if first >= end {
		return nil, fmt.Errorf("the range is empty: %s comes after %s in %s", from, to, p.Path)
	}
	return p.Tasks[first:end], nil
}

func (p *Plan) position(name string, otherwise int) (int, error) {
	if name == "" {
		return otherwise, nil
	}
	t, err := p.find(name)
	return slices.Index(p.Tasks, t), err
}
