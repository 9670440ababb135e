package history

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/workspace"
)

// Status is a run at one moment. Its JSON is what `ralph status` prints.
type Status struct {
	ID    string `json:"id"`
	State State  `json:"state"`
	// Reason is one word: why the run ended, or what a live run is doing. Detail explains it.
	Reason string `json:"reason"`
	Detail string `json:"detail"`
	// Live reports that a process is running it. ExitCode is nil without an ending.
	Live     bool      `json:"live"`
	ExitCode *int      `json:"exit_code"`
	Started  time.Time `json:"started_at"`
	Updated  time.Time `json:"updated_at"`

	Subject

	Iterations    int     `json:"iterations"`
	MaxIterations int     `json:"max_iterations"`
	Runtime       Seconds `json:"runtime_seconds"`
	Totals
	Budgets []Budget `json:"budgets"`
	Items   Progress `json:"items"`

	Active    []Active       `json:"active"`
	Questions []OpenQuestion `json:"questions"`
	// WakeAt is when a provider is to be tried again.
	WakeAt *time.Time `json:"wake_at"`
	Next   string     `json:"next"`
}

// NoStatus returns what stands in for a Status in JSON, if the error says that no run has begun.
func NoStatus(err error) (none map[string]string, absent bool) {
	if _, notBegun := errors.AsType[*NotBegunError](err); !notBegun && !errors.Is(err, workspace.ErrNoRun) {
		return nil, false
	}
	return map[string]string{"state": "none", "reason": "no_run", "detail": err.Error(), "next": "ralph run"}, true
}

// Headline gives the state, and the reason if that says more.
func (s Status) Headline() string {
	if s.Reason == string(s.State) {
		return s.Reason
	}
	return fmt.Sprintf("%s (%s)", s.State, s.Reason)
}

// Held reports a pause or a wait for a provider, which a resume would end.
func (s Status) Held() bool { return s.State == Paused || s.WakeAt != nil }

// Seconds is a length of time as JSON gives it.
type Seconds float64

// SecondsOf rounds a duration to the millisecond.
func SecondsOf(d time.Duration) Seconds { return Seconds(max(0, d.Milliseconds())) / 1000 }

// Duration undoes SecondsOf.
func (s Seconds) Duration() time.Duration { return time.Duration(s * Seconds(time.Second)) }

// A Budget is a hat's activations in the top scope or in an open item.
type Budget struct {
	Hat  string `json:"hat"`
	Item string `json:"item,omitempty"`
	Used int    `json:"used"`
	// Limit is nil when there is none.
	Limit *int `json:"limit"`
}

// An OpenQuestion waits for `ralph answer`.
type OpenQuestion struct {
	Hat     string   `json:"hat"`
	Item    string   `json:"item,omitempty"`
	Text    string   `json:"text"`
	Choices []string `json:"choices"`
}

// Status sums up a run that has begun, whose steps the story has been given.
// It reads the end of each running job's log.
func (r *Run) Status(story *Story, now time.Time) Status {
	core := r.Core()
	s := Status{
		ID: r.ID, State: r.State(), Subject: story.Subject, Live: r.Live, Started: story.Began, Updated: r.At,
		Iterations: core.Iterations, MaxIterations: r.Loop.Workflow().Loop.MaxIterations, Runtime: SecondsOf(core.Runtime),
		Totals: r.Totals, Budgets: budgets(r.Loop), Items: story.Progress(),
		Active: []Active{}, Questions: openQuestions(core.Questions),
	}
	if wait := story.wait; wait != nil && wait.Trouble != nil && wait.Until.After(now) && s.State != Completed {
		s.WakeAt = &wait.Until
	}
	ending := core.Ending
	if ending == nil && !r.Live {
		ending = Killed()
	}
	if ending != nil {
		s.Reason, s.Detail, s.Next = string(ending.Reason), ending.Detail, nextCommand(r.Loop, core.Questions, *ending)
		if ending.Reason == eventloop.Waiting && len(core.Questions) == 0 {
			s.Reason, s.Detail = "answered", "it has its answer, and can be continued"
		}
		if r.away {
			s.Next = nextWhileAway(r.ID, core.Questions)
		}
		if s.State != Crashed {
			s.ExitCode = new(ending.Reason.ExitCode())
		}
		if unfinished := r.Rewinding(); unfinished != nil {
			s.State, s.Reason, s.Detail, s.Next = Stopped, "rewinding", "a rewind is unfinished", unfinished.Command()
		}
		return s
	}
	for _, job := range core.Running {
		s.Active = append(s.Active, r.active(story.Running(job.ID), now))
	}
	if len(core.Running) > 0 && core.PausedBy == "" {
		s.Runtime = SecondsOf(core.Runtime + now.Sub(r.At))
	}
	s.Reason, s.Detail, s.Next = explain(core, workspace.Selector(r.ID))
	return s
}

// explain says what a live run is doing, and what a person might do about it.
func explain(core eventloop.Status, which string) (reason, detail, next string) {
	watch := "ralph logs --follow" + which
	switch wait := core.Wait; {
	case core.Stopping:
		return "stopping", "it stops when the running work ends", watch
	case core.PausedBy != "":
		return "suspended", core.PausedBy, "ralph resume" + which
	case core.Paused:
		return "paused", "no new work starts", "ralph resume" + which
	case len(core.Questions) > 0:
		return "question", core.Questions[0].Hat + " waits for an answer", AnswerCommand(core.Questions[0], which)
	case len(core.Running) > 0 || wait == nil:
		return "working", "", watch
	case wait.Trouble == nil:
		return "cooldown", "it rests between turns", watch
	default:
		return wait.Trouble.Class, fmt.Sprintf("%s: %s", wait.Backend, strings.TrimSpace(wait.Trouble.Message)), "ralph retry" + which
	}
}

func budgets(loop *eventloop.Loop) []Budget {
	all := []Budget{}
	for _, b := range loop.Budgets() {
		budget := Budget{Hat: b.Hat, Item: b.Item, Used: b.Used}
		if b.Limit >= 0 {
			budget.Limit = &b.Limit
		}
		all = append(all, budget)
	}
	return all
}

func openQuestions(questions []eventloop.Question) []OpenQuestion {
	open := make([]OpenQuestion, len(questions))
	for i, q := range questions {
		open[i] = OpenQuestionOf(q)
	}
	return open
}

// OpenQuestionOf returns a question as a Status gives it.
func OpenQuestionOf(q eventloop.Question) OpenQuestion {
	return OpenQuestion{Hat: q.Hat, Item: q.Item, Text: q.Text, Choices: choiceTopics(q)}
}
