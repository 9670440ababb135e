package web

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/live"
	"github.com/ralph/ralph/internal/view/report"
)

// How much of a run's past its page shows. `ralph logs` and `ralph events` have it all.
const (
	recent      = 40
	recentLines = 200
)

// A head is the top of each of a run's pages.
type head struct {
	history.Status
	Prompt string
	Asked  []ops.Asked
	// Queued reports that the queue continues the run.
	Queued bool
	// Tab is the page's name.
	Tab string
}

func (h head) title() string { return flagged(len(h.Asked), title(h.Spec, h.Prompt)) }

// A runView is what a run's own page shows.
type runView struct {
	*live.Snapshot
	Head     head
	Limits   hats.Loop
	Topology *report.Drawing
	Advice   []eventloop.Advice
}

func (s *Server) runPage(r *http.Request) (page, error) {
	run, err := s.caller.Find(r.PathValue("run"))
	return page{runAddress(run.ID), "run", func(ctx context.Context, show func(*frame)) (err error) {
		for err == nil && ctx.Err() == nil {
			err = (&follower{server: s, run: run, collector: report.NewCollector(1)}).follow(ctx, show)
		}
		return err
	}}, err
}

// A follower turns one journal into frames.
type follower struct {
	live.Follower
	server    *Server
	run       ops.Run
	collector *report.Collector
	view      runView
}

// follow also returns when a rewind has replaced the journal.
func (f *follower) follow(ctx context.Context, show func(*frame)) error {
	opened, err := os.Stat(f.run.Journal())
	if err != nil {
		return err
	}
	f.Story.Keep = recent
	var fault error
	err = f.run.Follow(ctx, func(step journal.Step) {
		f.Story.Add(step)
		f.collector.Add(step)
	}, func(past *history.Run) bool {
		if now, err := os.Stat(f.run.Journal()); err != nil || !os.SameFile(opened, now) {
			return false
		}
		fault = f.look(past, show)
		return fault == nil
	})
	return cmp.Or(err, fault)
}

func (f *follower) look(past *history.Run, show func(*frame)) error {
	if past.Loop == nil && past.Live {
		return nil
	} else if past.Loop == nil {
		return &history.NotBegunError{ID: past.ID}
	}
	snapshot, news := f.Look(past, time.Now())
	advice, v := adviceOf(past), &f.view
	if !news && slices.Equal(advice, v.Advice) && (!past.Live || snapshot.Now.Sub(v.Now) < time.Second) {
		return nil
	}
	if v.Snapshot == nil || snapshot.Facts != v.Facts {
		if err := f.adopt(snapshot.Facts, past.Loop.Workflow()); err != nil {
			return err
		}
	}
	v.Snapshot, v.Advice = snapshot, advice
	frame, err := f.server.frame(v.Head.title(), v, "head", "figures", "output", "guidance", "graph", "tasks", "budgets", "objective", "jobs", "events")
	if err == nil {
		show(frame)
	}
	return err
}

// adopt works out what changes only with the facts.
func (f *follower) adopt(facts *live.Facts, workflow *hats.Workflow) (err error) {
	v := &f.view
	// Only a replay finds the tickets, so it is kept for when the questions change.
	if !slices.EqualFunc(v.Head.Asked, facts.Core.Questions, func(a ops.Asked, q eventloop.Question) bool { return a.ID == q.ID }) {
		v.Head.Asked, err = f.run.Questions()
	}
	v.Head = head{Status: facts.Status, Prompt: facts.Prompt, Asked: v.Head.Asked, Queued: !facts.Live && f.run.Queued(), Tab: "run"}
	classes := map[string]string{}
	for _, h := range facts.Hats() {
		if h.Asking {
			classes[h.ID] = "now asking"
		} else if h.Busy() {
			classes[h.ID] = "now"
		}
	}
	v.Limits, v.Topology = workflow.Loop, f.collector.Topology(workflow, facts.Graph, classes)
	return err
}

// adviceOf counts in the guidance that a stopped run has yet to take.
func adviceOf(past *history.Run) []eventloop.Advice {
	advice := slices.Clone(past.Loop.Advice())
	for _, m := range past.Inbox().Messages() {
		if m.Guidance != nil && !slices.Contains(advice, eventloop.Advice{Text: m.Guidance.Text}) {
			advice = append(advice, eventloop.Advice{Text: m.Guidance.Text})
		}
	}
	return advice
}

// Time is how long the run has worked.
func (v *runView) Time() time.Duration {
	total, _ := v.Worked()
	return total
}

// Lines gives the end of a current job's output.
func (v *runView) Lines(job int) []live.Line { return lists.Last(v.Output[job], recentLines) }

// LatestJobs has the newest first.
func (v *runView) LatestJobs() []history.Job { return newestFirst(v.Jobs) }

// LatestEvents does too.
func (v *runView) LatestEvents() []history.Event { return newestFirst(v.Events) }

// Tasks gives those around the first that is not done, since a plan may have thousands.
func (v *runView) Tasks() []live.Item {
	const before, most = 10, 100
	open := slices.IndexFunc(v.Tree, func(it live.Item) bool { return it.Outcome == history.Working || it.Outcome == history.Pending })
	if open < 0 || len(v.Tree) <= most {
		return lists.Last(v.Tree, most)
	}
	return lists.First(v.Tree[max(0, open-before):], most)
}

// Limited lists the budgets that have a limit, and have been drawn on.
func (v *runView) Limited() []history.Budget {
	return lists.Filter(v.Budgets, func(b history.Budget) bool { return b.Limit != nil && b.Used > 0 })
}

func newestFirst[T any](list []T) []T {
	list = slices.Clone(lists.Last(list, recent))
	slices.Reverse(list)
	return list
}
