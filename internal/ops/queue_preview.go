package ops

import (
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/conclude"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/view/history"
)

// A QueuePreview is what running the queue would do.
type QueuePreview struct {
	Queue
	// Rounds holds the ids of the entries that would run side by side, in order.
	Rounds [][]string
	// Runs counts the completed runs that the estimates come from. With none, they are zero.
	Runs    int
	CostUSD float64
	Time    time.Duration
	// Partial says that CostUSD comes from runs with turns of unknown cost.
	Partial bool
}

// PreviewQueue starts nothing, and writes nothing. It tells notice what a real start would.
func (c Caller) PreviewQueue(r QueueRequest, notice func(id, text string)) (QueuePreview, error) {
	checkout, err := c.checkout()
	if err != nil {
		return QueuePreview{}, err
	}
	q, err := queue.Read(checkout)
	if err != nil {
		return QueuePreview{}, err
	}
	if err := r.check(q); err != nil {
		return QueuePreview{}, err
	}
	if r.PR {
		if err := c.checkForge(checkout, q); err != nil {
			return QueuePreview{}, err
		}
		foreseeUnpushed(checkout, q, notice)
	}
	q.MaxCostUSD = r.maxCost(q)
	c.forewarn(checkout, q, r, notice)
	p, past := QueuePreview{Queue: queueOf(q, false), Rounds: queue.Rounds(q.Entries, max(1, r.Jobs))}, precedents(checkout)
	if p.Runs = len(past); p.Runs == 0 {
		return p, nil
	}
	byID := map[string]*stored.Entry{}
	for i, e := range q.Entries {
		byID[e.ID] = &q.Entries[i]
	}
	for _, round := range p.Rounds {
		var longest time.Duration
		for _, id := range round {
			e := byID[id]
			typical := typicalOf(past, e.Settings)
			p.CostUSD, longest = p.CostUSD+max(0, typical.costUSD-e.CostUSD), max(longest, typical.took)
			p.Partial = p.Partial || typical.unpriced
		}
		p.Time += longest
	}
	return p, nil
}

// A precedent is what a completed run took.
type precedent struct {
	workflow string
	costUSD  float64
	took     time.Duration
	unpriced bool
}

// precedents returns those of the project's latest runs.
func precedents(checkout *workspace.Workspace) (all []precedent) {
	const most = 20
	var runs []Run
	for _, w := range append(checkout.Parallels(), checkout) {
		for _, run := range w.Runs() {
			runs = append(runs, Run{Run: run, Workspace: w})
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return b.Compare(a.Run) })
	for _, run := range runs {
		if past, err := run.load(nil); err == nil && isOver(past.Loop) && past.Loop.Status().Ending.Reason == eventloop.Completed {
			if all = append(all, precedentOf(past, conclude.Took(run.Run))); len(all) == most {
				break
			}
		}
	}
	return all
}

func precedentOf(past *history.Run, proof time.Duration) precedent {
	return precedent{stemOf(past.Loop.Workflow()), past.Totals.CostUSD, past.Loop.Status().Runtime + proof, past.Totals.Unpriced}
}

// typicalOf takes medians, of the runs of the same workflow if there are any.
func typicalOf(past []precedent, settings Config) precedent {
	alike := lists.Filter(past, func(p precedent) bool { return p.workflow == workflowStem(settings.Workflow) })
	if len(alike) == 0 {
		alike = past
	}
	var costs []float64
	var times []time.Duration
	for _, p := range alike {
		costs, times = append(costs, p.costUSD), append(times, p.took)
	}
	return precedent{costUSD: median(costs), took: median(times), unpriced: slices.ContainsFunc(alike, func(p precedent) bool { return p.unpriced })}
}

func median[T float64 | time.Duration](values []T) T {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
