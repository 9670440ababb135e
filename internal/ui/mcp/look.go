package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// which picks a run.
type which struct {
	ID string `json:"id,omitempty" jsonschema:"The run's id, a part of it, or the id of an entry of the queue (--loop-id). Default: the checkout's live run, or else its latest."`
}

func (w which) runID() string { return w.ID }

// onRun makes a tool's work of some that is done on the run which its arguments pick.
func onRun[Input interface{ runID() string }](s *server, do func(context.Context, ops.Run, Input) (any, error)) func(context.Context, Input) (any, error) {
	return func(ctx context.Context, in Input) (any, error) {
		run, err := s.caller.Find(in.runID())
		if err != nil {
			return nil, err
		}
		return do(ctx, run, in)
	}
}

// status is the command line's, with what an answer needs in each question.
type status struct {
	report.Status
	Questions []question `json:"questions"`
}

type question struct {
	history.OpenQuestion
	Ticket       string            `json:"ticket" jsonschema:"What run_answer takes."`
	Descriptions map[string]string `json:"descriptions,omitempty" jsonschema:"What each choice means."`
}

func (s *server) status(_ context.Context, in which) (any, error) {
	var reply status
	run, err := s.caller.Find(in.ID)
	if err == nil {
		reply, err = statusOf(run)
	}
	if none, absent := history.NoStatus(err); absent {
		return none, nil
	}
	return reply, err
}

func statusOf(run ops.Run) (status, error) {
	now, err := run.Glance(time.Now())
	reply := status{Status: now.Status, Questions: []question{}}
	for _, asked := range now.Asked {
		q := question{history.OpenQuestionOf(asked.Question), asked.Ticket, map[string]string{}}
		for _, choice := range asked.Choices {
			if choice.Description != "" {
				q.Descriptions[choice.Topic] = choice.Description
			}
		}
		reply.Questions = append(reply.Questions, q)
	}
	return reply, err
}

// maxWait leaves time within patience to read the status.
const maxWait = 45

type waitInput struct {
	which
	Timeout int `json:"timeout_seconds,omitempty" jsonschema:"The longest to wait. Default, and at most: 45."`
}

func wait(ctx context.Context, run ops.Run, in waitInput) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(min(cmp.Or(in.Timeout, maxWait), maxWait))*time.Second)
	defer cancel()
	if err := run.WaitUntilIdle(ctx); err != nil {
		return nil, err
	}
	return statusOf(run)
}

func reportOn(_ context.Context, run ops.Run, _ which) (any, error) {
	return run.Report(time.Now())
}

type logsInput struct {
	which
	Iteration  *int `json:"iteration,omitempty" jsonschema:"The turn to show, from 1; 0 is what ran before the first. Default: the last."`
	Job        *int `json:"job,omitempty" jsonschema:"In place of iteration, one job, by its number in run_report (--job)."`
	OutputOnly bool `json:"output_only,omitempty" jsonschema:"Leave out the prompt, which may be long (--output)."`
}

type logs struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

func (in logsInput) choose(jobs []*history.Job) ([]*history.Job, error) {
	switch {
	case in.Iteration != nil && in.Job != nil:
		return nil, errors.New("give iteration or job, not both")
	case in.Iteration != nil:
		return console.OfIteration(*in.Iteration, false)(jobs)
	case in.Job != nil:
		return console.OneJob(*in.Job)(jobs)
	}
	return console.LastTurn(jobs)
}

func logsOf(_ context.Context, run ops.Run, in logsInput) (any, error) {
	text := plain.Ends{Head: maxLogs / 2, Tail: maxLogs / 2}
	err := console.PrintLogs(&text, run, in.choose, !in.OutputOnly)
	return logs{run.ID, withGap(&text)}, err
}

// maxLogs is the most of them that one call keeps for its pages.
const maxLogs = 2 << 20

// withGap says how much is missing between the beginning and the end of a flood.
func withGap(text *plain.Ends) string {
	var gap string
	if text.Lost() > 0 {
		gap = fmt.Sprintf("\n[%d bytes are left out here; `ralph logs` has them]\n", text.Lost())
	}
	return strings.ToValidUTF8(string(text.Start())+gap+string(text.End()), "")
}
