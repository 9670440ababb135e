// Package report says what a run really did: each task with its commits and the
// checks that ralph itself ran. What an agent says of its work is no evidence.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/graph"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/view/history"
)

// A Report is a run, for review. Its JSON is what `ralph report` prints.
type Report struct {
	history.Status
	Verdict
	Prompt string `json:"prompt"`
	// Overall is the work of the top scope, such as the gates at completion.
	Overall Task   `json:"overall"`
	Tasks   []Task `json:"tasks"`

	Requirements []Requirement  `json:"requirements"`
	Survivors    []job.Survivor `json:"survivors"`
	// Assumed holds what agents say they assumed, and Assumptions the answers that --auto gave.
	Assumed []Assumption `json:"agent_assumptions"`

	Findings    []Finding  `json:"open_findings"`
	Answers     []Answer   `json:"answers"`
	Assumptions []Answer   `json:"assumptions"`
	Hats        []HatUsage `json:"hats"`

	Jobs   []*history.Job `json:"jobs"`
	Events []Event        `json:"events"`
	// A saved report lists only the latest jobs and events.
	JobsLeftOut   int `json:"jobs_left_out,omitempty"`
	EventsLeftOut int `json:"events_left_out,omitempty"`

	workflow   *hats.Workflow
	routes     map[route]int
	lastCommit git.Commit
	// proved reports that a proof ran the tests, with whatever result.
	proved bool
}

// A Finding is one that no later review closed.
type Finding struct {
	Review string `json:"review"`
	job.Finding
}

// critical is the severity of a finding that no verified work has open.
const critical = "CRITICAL"

// isCritical ignores case, since a user's own command may list findings too.
func (f Finding) isCritical() bool { return strings.EqualFold(f.Severity, critical) }

func (f Finding) objection() string {
	return fmt.Sprintf("the %s finding %s of %s is open", critical, f.ID, f.Review)
}

// An Answer is a closed question.
type Answer struct {
	Hat      string `json:"hat"`
	Item     string `json:"item,omitempty"`
	Question string `json:"question"`
	Choice   string `json:"choice,omitempty"`
	Text     string `json:"text,omitempty"`
}

// HatUsage adds up one hat's jobs. The gates on its events count as its own.
type HatUsage struct {
	Hat string `json:"hat"`
	// Part is the key of the workflow's entry that the hat came from, if that uses one.
	Part  string          `json:"part,omitempty"`
	Turns int             `json:"turns"`
	Jobs  int             `json:"jobs"`
	Time  history.Seconds `json:"seconds"`
	history.Totals

	took time.Duration
}

// An Event is one that the run accepted.
type Event struct {
	Time      time.Time         `json:"ts"`
	Iteration int               `json:"iteration"`
	Hat       string            `json:"hat"`
	Item      string            `json:"item,omitempty"`
	Topic     string            `json:"topic"`
	Payload   eventloop.Payload `json:"payload"`
}

// Report returns the report of the run whose steps were collected. Repo, which
// may be nil, gives the commits their subjects.
func (c *Collector) Report(run *history.Run, repo *git.Repo, now time.Time) *Report {
	r := &Report{
		Status: run.Status(&c.story, now), Prompt: run.Loop.Run().Prompt,
		Findings: c.openFindings(), Hats: c.hatUsage(run.Loop.Workflow()), Jobs: lists.OrEmpty(c.story.Jobs), Events: c.events(),
		JobsLeftOut: c.story.JobCount - len(c.story.Jobs), EventsLeftOut: c.story.EventCount - len(c.story.Events),
		Answers: c.answers(false), Assumptions: c.answers(true),
		workflow: run.Loop.Workflow(), routes: c.routes,
	}
	if r.State == history.Completed {
		// The usual next command is `ralph report`, which the reader has just used.
		r.Next = "ralph loops diff " + r.ID
	}
	j := c.judge(run, repo)
	r.Overall, r.lastCommit = j.overall(), j.log.last()
	r.Verdict, r.proved = c.verdict(r.Overall), slices.ContainsFunc(c.proofs(), func(p *proof) bool { return p.evidence.Command != "" })
	r.Requirements, r.Survivors, r.Assumed = j.requirements(), c.survivors(), lists.OrEmpty(c.assumed)
	r.Tasks, r.Overall.Tasks = lists.OrEmpty(r.Overall.Tasks), nil
	return r
}

// Closing leaves File to whoever saves the report.
func (r *Report) Closing() Closing {
	closing := Closing{Verdict: r.Verdict}
	for _, f := range r.Findings {
		if f.Review == job.PlanReview {
			closing.PassedOver = append(closing.PassedOver, f.Text)
		}
	}
	return closing
}

func (c *Collector) openFindings() []Finding {
	open := []Finding{}
	for _, review := range slices.Sorted(maps.Keys(c.findings)) {
		for _, f := range c.findings[review] {
			open = append(open, Finding{review, f})
		}
	}
	return open
}

func (c *Collector) answers(auto bool) []Answer {
	answers := []Answer{}
	for _, q := range c.story.Questions {
		if q.Answer != nil && q.Auto == auto {
			answers = append(answers, Answer{Hat: q.Hat, Item: q.Item, Question: q.Text, Choice: q.Answer.Choice, Text: q.Answer.Text})
		}
	}
	return answers
}

// hatUsage puts the dearest first, and then the slowest.
func (c *Collector) hatUsage(w *hats.Workflow) []HatUsage {
	all := []HatUsage{}
	for _, u := range c.usage {
		u.Time = history.SecondsOf(u.took)
		if h := w.Hat(u.Hat); h != nil {
			u.Part = graph.PartOf(h).Key
		}
		all = append(all, *u)
	}
	slices.SortFunc(all, func(a, b HatUsage) int {
		return cmp.Or(cmp.Compare(b.CostUSD, a.CostUSD), cmp.Compare(b.took, a.took), cmp.Compare(a.Hat, b.Hat))
	})
	return all
}

func (c *Collector) events() []Event {
	events := make([]Event, len(c.story.Events))
	for i, e := range c.story.Events {
		events[i] = Event{Time: e.At, Iteration: e.Iteration, Hat: cmp.Or(e.Source, "loop"), Item: e.Item, Topic: e.Topic, Payload: e.Payload}
	}
	return events
}

// Label names the hat, and its part if it has one.
func (u HatUsage) Label() string {
	if u.Part == "" || u.Part == u.Hat {
		return u.Hat
	}
	return u.Hat + " (in " + u.Part + ")"
}
