package ops

import (
	"time"

	"github.com/ralph/ralph/internal/engine/conclude"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// A Glance is a run's status with all that a face shows beside it, from one replay.
type Glance struct {
	report.Status
	Prompt string
	Asked  []Asked
}

// Glance takes one.
func (r Run) Glance(now time.Time) (Glance, error) {
	g, _, err := r.glance(now, func(journal.Step) {})
	return g, err
}

// GlanceAt also returns one job, or nil if the run has none of that number.
func (r Run) GlanceAt(id int, now time.Time) (g Glance, job *history.Job, err error) {
	story := history.Story{Keep: 1}
	g, _, err = r.glance(now, func(step journal.Step) {
		// Later steps fill the job in.
		if story.Add(step); job == nil {
			job = story.Running(id)
		}
	})
	return g, job, err
}

func (r Run) glance(now time.Time, visit func(journal.Step)) (Glance, *history.Run, error) {
	collector := report.NewCollector(recentJobs)
	past, open, err := r.questions(func(step journal.Step) {
		collector.Add(step)
		visit(step)
	})
	if err != nil {
		return Glance{}, nil, err
	}
	conclude.AddTo(collector, r.Run)
	return Glance{collector.Status(past, now), past.Loop.Run().Prompt, open}, past, nil
}
