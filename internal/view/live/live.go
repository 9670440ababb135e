// Package live says what a run is doing now, for a face that keeps showing it.
// It reads the journal's steps and the logs of the running jobs.
package live

import (
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/graph"
	"github.com/ralph/ralph/internal/view/history"
)

// A Snapshot is a run at one moment. Nothing changes it, so any goroutine may read it.
type Snapshot struct {
	// Facts are the last snapshot's, unless the run has moved.
	*Facts
	Now time.Time
	// Output holds that of the Current jobs.
	Output map[int][]Line
}

// Facts are what the journal says.
type Facts struct {
	history.Status
	Core   eventloop.Status
	Prompt string
	Graph  *graph.Graph
	Jobs   []history.Job
	Events []history.Event
	Tree   []Item
	// Current lists the running jobs, or with none the last that did anything.
	Current []history.Job
}

// An Item is a line of the tree of items.
type Item struct {
	history.Item
	Depth int
}

// A Follower turns a run into snapshots. Its Story must be given each step.
type Follower struct {
	Story    history.Story
	workflow *hats.Workflow
	graph    *graph.Graph
	tails    map[int]*tail
	seq      int
	facts    *Facts
}

// Look is for a run that has begun. It reports whether there is more news than the time.
func (f *Follower) Look(run *history.Run, now time.Time) (s *Snapshot, news bool) {
	moved := f.facts == nil || run.Seq != f.seq || run.Live != f.facts.Live ||
		!run.Live && len(run.Core().Questions) != len(f.facts.Questions)
	if moved {
		f.facts, f.seq = f.gather(run, now), run.Seq
	}
	s = &Snapshot{Facts: f.facts, Now: now}
	return s, f.readOutput(run, s) || moved
}

func (f *Follower) gather(run *history.Run, now time.Time) *Facts {
	if w := run.Loop.Workflow(); w != f.workflow {
		f.workflow, f.graph = w, graph.New(w)
	}
	all := &Facts{
		Status: run.Status(&f.Story, now), Core: run.Core(), Prompt: run.Loop.Run().Prompt, Graph: f.graph,
		Events: slices.Clone(f.Story.Events), Tree: flatten(nil, f.Story.Items, 0),
	}
	for i, it := range all.Tree {
		if it.Outcome == history.Working && !run.Live {
			all.Tree[i].Outcome = history.Interrupted
		}
	}
	var last []history.Job
	for _, job := range f.Story.Jobs {
		j := *job
		if j.Outcome == history.Working && !run.Live {
			j.Outcome, j.Ended = history.Interrupted, run.At
		}
		all.Jobs = append(all.Jobs, j)
		if j.Outcome == history.Working {
			all.Current = append(all.Current, j)
		} else if j.Kind != history.Worktree {
			last = append(last[:0], j)
		}
	}
	if all.Current == nil {
		all.Current = last
	}
	return all
}

func flatten(into []Item, items []*history.Item, depth int) []Item {
	for _, it := range items {
		into = append(into, Item{*it, depth})
		if it.Outcome != history.OK {
			into = flatten(into, it.Items, depth+1)
		}
	}
	return into
}

// readOutput reports whether any job has said more.
func (f *Follower) readOutput(run *history.Run, s *Snapshot) (grown bool) {
	tails := make(map[int]*tail, len(s.Current))
	s.Output = make(map[int][]Line, len(s.Current))
	for _, job := range s.Current {
		t := f.tails[job.ID]
		if t == nil {
			t = newTail(run.Run, job.ID)
		}
		grown = t.read(job.Outcome != history.Working) || grown
		tails[job.ID], s.Output[job.ID] = t, t.lines
	}
	f.tails = tails
	return grown
}

// Worked gives the run's working time, and whether that is growing.
func (s *Snapshot) Worked() (total time.Duration, growing bool) {
	if s.Live && len(s.Core.Running) > 0 && s.Core.PausedBy == "" {
		return s.Core.Runtime + s.Now.Sub(s.Updated), true
	}
	return s.Core.Runtime, false
}

// Took is how long a job has taken so far.
func (s *Snapshot) Took(j history.Job) time.Duration {
	if j.Outcome == history.Working {
		return s.Now.Sub(j.Began)
	}
	return j.Ended.Sub(j.Began)
}
