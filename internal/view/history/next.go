package history

import (
	"fmt"
	"math"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/store/workspace"
)

// NextCommand returns what to type after an ending. Resuming refills no
// budget, so after a limit the command raises it.
func NextCommand(loop *eventloop.Loop, ending eventloop.Ending) string {
	return nextCommand(loop, loop.Status().Questions, ending)
}

func nextCommand(loop *eventloop.Loop, open []eventloop.Question, ending eventloop.Ending) string {
	which := workspace.Selector(loop.Run().ID)
	resume := "ralph run --continue" + which
	switch {
	case ending.Reason.Final():
		return "ralph report" + which
	case ending.Reason == eventloop.Waiting && len(open) > 0:
		return AnswerCommand(open[0], which) + ", then " + resume
	}
	return resume + WayOnFrom(loop, &ending).flags()
}

// nextWhileAway offers no continuation, which is the workers' to make.
func nextWhileAway(id string, open []eventloop.Question) string {
	if len(open) > 0 {
		return AnswerCommand(open[0], workspace.Selector(id))
	}
	return "ralph queue list"
}

// A WayOn is what a continuation must change, lest the run end again as it did.
type WayOn struct {
	// Grant is the hat that needs another activation.
	Grant           string
	Unreserve, Step bool
	Limits          []hats.Override
}

// WayOnFrom takes no ending for a run that was killed.
func WayOnFrom(loop *eventloop.Loop, ending *eventloop.Ending) WayOn {
	way := WayOn{Limits: RaisedLimits(loop)}
	if ending != nil {
		way.Grant, way.Unreserve, way.Step = ending.Spent, ending.Reason == eventloop.Reserved, ending.Reason == eventloop.Stepped
	}
	return way
}

func (w WayOn) flags() (flags string) {
	switch {
	case w.Grant != "":
		flags = " --grant " + w.Grant + "=1"
	case w.Unreserve:
		flags = " --reserve 0"
	case w.Step:
		flags = " --step"
	}
	for _, limit := range w.Limits {
		flags += " " + limit.Origin + " " + limit.Value
	}
	return flags
}

// RaisedLimits doubles every limit that is used up, since any of them would
// stop the run again.
func RaisedLimits(loop *eventloop.Loop) (raised []hats.Override) {
	limits, status := loop.Workflow().Loop, loop.Status()
	if status.Iterations >= limits.MaxIterations {
		raised = append(raised, config.MaxIterationsFlag.Set(fmt.Sprint(max(2*status.Iterations, status.Iterations+10))))
	}
	if limits.MaxRuntime > 0 && status.Runtime >= limits.MaxRuntime {
		raised = append(raised, config.MaxRuntimeFlag.Set(fmt.Sprintf("%.0f", math.Ceil(2*status.Runtime.Seconds()))))
	}
	if limits.MaxCostUSD > 0 && status.CostUSD >= limits.MaxCostUSD {
		raised = append(raised, config.MaxCostFlag.Set(RaisedCost(status.CostUSD)))
	}
	return raised
}

// RaisedCost is the value to offer for a --max-cost that is used up: twice what is spent, in whole cents.
func RaisedCost(spentUSD float64) string { return fmt.Sprint(math.Ceil(200*spentUSD) / 100) }

// AnswerCommand shows how to answer a question. Which is the flag that selects the run.
func AnswerCommand(q eventloop.Question, which string) string {
	if len(q.Choices) == 0 {
		return "ralph answer" + which + ` "TEXT"`
	}
	return "ralph answer" + which + " CHOICE (" + strings.Join(choiceTopics(q), ", ") + ")"
}

func choiceTopics(q eventloop.Question) []string {
	topics := make([]string, len(q.Choices))
	for i, choice := range q.Choices {
		topics[i] = choice.Topic
	}
	return topics
}
