package tui

import (
	"context"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/graph"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/view/history"
)

// keep is how many jobs and events can be looked back at, at the least.
const keep = 1000

// A snapshot is a run at one moment. Nothing changes it once it is sent.
type snapshot struct {
	*facts
	now time.Time
	// output holds that of the jobs in facts.current.
	output map[int][]line
}

// facts are what the journal says.
type facts struct {
	history.Status
	core   eventloop.Status
	prompt string
	graph  *graph.Graph
	jobs   []history.Job
	events []history.Event
	items  []item
	// current lists the running jobs, or with none the last that did anything.
	current []history.Job
}

// An item is a line of the tree of items.
type item struct {
	history.Item
	depth int
}

// A follower turns a run into snapshots.
type follower struct {
	story    history.Story
	workflow *hats.Workflow
	graph    *graph.Graph
	tails    map[int]*tail
	seq      int
	last     *snapshot
}

func follow(ctx context.Context, r ops.Run, send func(*snapshot)) error {
	f := &follower{story: history.Story{Keep: keep}}
	return r.Follow(ctx, f.story.Add, func(run *history.Run) bool {
		if s := f.look(run, time.Now()); s != nil {
			send(s)
		}
		return true
	})
}

// look returns nil unless there is something new to draw.
func (f *follower) look(run *history.Run, now time.Time) *snapshot {
	if run.Loop == nil {
		return nil
	}
	s := &snapshot{now: now}
	changed := f.last == nil || run.Seq != f.seq || run.Live != f.last.Live ||
		!run.Live && len(run.Core().Questions) != len(f.last.Questions)
	if changed {
		s.facts, f.seq = f.gather(run, now), run.Seq
	} else {
		s.facts = f.last.facts
	}
	if grown := f.readOutput(run, s); !changed && !grown && slices.Equal(s.clocks(), f.last.clocks()) {
		return nil
	}
	f.last = s
	return s
}

func (f *follower) gather(run *history.Run, now time.Time) *facts {
	if w := run.Loop.Workflow(); w != f.workflow {
		f.workflow, f.graph = w, graph.New(w)
	}
	all := &facts{
		Status: run.Status(&f.story, now), core: run.Core(), prompt: run.Loop.Run().Prompt, graph: f.graph,
		events: slices.Clone(f.story.Events), items: flatten(nil, f.story.Items, 0),
	}
	for i, it := range all.items {
		if it.Outcome == history.Working && !run.Live {
			all.items[i].Outcome = history.Interrupted
		}
	}
	var last []history.Job
	for _, job := range f.story.Jobs {
		j := *job
		if j.Outcome == history.Working && !run.Live {
			j.Outcome, j.Ended = history.Interrupted, run.At
		}
		all.jobs = append(all.jobs, j)
		if j.Outcome == history.Working {
			all.current = append(all.current, j)
		} else if j.Kind != history.Worktree {
			last = append(last[:0], j)
		}
	}
	if all.current == nil {
		all.current = last
	}
	return all
}

func flatten(into []item, items []*history.Item, depth int) []item {
	for _, it := range items {
		into = append(into, item{*it, depth})
		if it.Outcome != history.OK {
			into = flatten(into, it.Items, depth+1)
		}
	}
	return into
}

// readOutput reports whether any job has said more.
func (f *follower) readOutput(run *history.Run, s *snapshot) (grown bool) {
	tails := make(map[int]*tail, len(s.current))
	s.output = make(map[int][]line, len(s.current))
	for _, job := range s.current {
		t := f.tails[job.ID]
		if t == nil {
			t = newTail(run.Run, job.ID)
		}
		grown = t.read(job.Outcome != history.Working) || grown
		tails[job.ID], s.output[job.ID] = t, t.lines
	}
	f.tails = tails
	return grown
}

// clocks lists the texts that change with time alone.
func (s *snapshot) clocks() []string {
	clocks := []string{s.runtime()}
	for _, job := range s.current {
		clocks = append(clocks, s.took(job))
	}
	return clocks
}

func (s *snapshot) runtime() string {
	runtime := s.core.Runtime
	if s.Live && len(s.core.Running) > 0 && s.core.PausedBy == "" {
		return ticking(runtime + s.now.Sub(s.Updated))
	}
	return age(runtime)
}

func (s *snapshot) took(job history.Job) string {
	if job.Outcome == history.Working {
		return ticking(s.now.Sub(job.Began))
	}
	return age(job.Ended.Sub(job.Began))
}
