package console

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
)

// Step prints what a step brought, but for the ending.
func (c *Console) Step(step journal.Step) {
	if line := c.ended(step); line != "" {
		c.say(step.At, line)
	}
	for _, notice := range step.Notices {
		c.say(step.At, "note: "+notice)
	}
	for _, effect := range step.Effects {
		text := c.forPerson(step, effect)
		if text == "" && !c.Quiet {
			text = progress(effect)
		}
		if text != "" {
			c.say(step.At, text)
		}
	}
}

// ended describes the job that a step reports.
func (c *Console) ended(step journal.Step) string {
	if step.Ended == nil {
		return ""
	}
	took := phrase.Duration(step.At.Sub(step.Ended.Since))
	switch work := step.Ended.Work.(type) {
	case eventloop.StartTurn:
		return c.turnEnded(step, work, took)
	case eventloop.RunCommand:
		if !c.Quiet && !step.Finished.Interrupted {
			return fmt.Sprintf("%s exited %d in %s", history.Named(work.Hat, work.Item), step.Finished.Exit, took)
		}
	case eventloop.RunGates:
		if !c.Quiet && step.Finished.Failure == "" && !step.Finished.Interrupted {
			return "gates passed in " + took
		}
	}
	return ""
}

func (c *Console) turnEnded(step journal.Step, turn eventloop.StartTurn, took string) string {
	var usage history.Totals
	usage.Add(step)
	line := history.TurnTitle(turn.Iteration, turn.Job, cmp.Or(step.Turn, &journal.Turn{Backend: turn.Backend.Name}).Backend) + " " + took
	if usage.CostUSD > 0 {
		line += ", " + usage.Cost()
	}
	if usage.Tokens() > 0 {
		line += fmt.Sprintf(", %d tokens", usage.Tokens())
	}
	return line + ": " + c.outcome(step)
}

func (c *Console) outcome(step journal.Step) string {
	f := step.Finished
	switch {
	case f.Interrupted:
		return "interrupted"
	case f.Trouble != nil:
		return strings.ReplaceAll(f.Trouble.Class, "_", " ") + ": " + plain.Line(f.Trouble.Message, 2*lineWidth)
	}
	var topics []string
	for _, e := range f.Events {
		topics = append(topics, e.Topic)
	}
	for _, effect := range step.Effects {
		if refused, ok := effect.(eventloop.Refused); ok && c.Quiet {
			return "failed: " + plain.Line(refused.Reason, 2*lineWidth)
		} else if ok {
			return "failed"
		}
		if p, ok := effect.(eventloop.Published); ok && len(topics) == 0 && p.Source == step.Ended.Work.Info().Hat {
			topics = append(topics, p.Topic)
		}
	}
	return cmp.Or(plain.Line(strings.Join(topics, ", "), lineWidth), "no event")
}

// forPerson describes the effects that even a quiet run shows.
func (c *Console) forPerson(step journal.Step, effect eventloop.Effect) string {
	switch e := effect.(type) {
	case eventloop.Announced:
		return history.Named(e.Hat, e.Item) + ": " + e.Text
	case eventloop.Asked:
		return Question(e.Question)
	case eventloop.Answered:
		// Otherwise a question would seem to be open still.
		how := "answered"
		if e.Auto {
			how = "assumed under --auto"
		}
		return fmt.Sprintf("  %s: %s", how, plain.Line(e.Answer.Choice+" "+e.Answer.Text, lineWidth))
	case eventloop.Wait:
		if e.Trouble != nil {
			return fmt.Sprintf("waiting for %s until %s (%s); `ralph retry` tries now", e.Backend,
				phrase.Moment(e.Until), phrase.Duration(e.Until.Sub(step.At)))
		}
	case eventloop.Refused:
		if !c.Quiet {
			return "  refused: " + excerpt(e.Reason, 12)
		} else if step.Turn == nil {
			return history.Named(e.Hat, e.Item) + " refused: " + plain.Line(e.Reason, 2*lineWidth)
		}
	case eventloop.ItemEnded:
		if !e.OK {
			return fmt.Sprintf("%s: item %s failed: %s", e.Hat, e.Key, excerpt(e.Reason, 6))
		}
	}
	return ""
}

func progress(effect eventloop.Effect) string {
	switch e := effect.(type) {
	case eventloop.StartTurn:
		return history.TurnTitle(e.Iteration, e.Job, e.Backend.Name) + " takes " + e.Events[len(e.Events)-1].Topic
	case eventloop.RunCommand:
		return history.Named(e.Hat, e.Item) + " runs " + plain.Line(opening(e.Shell)+strings.Join(e.Argv, " "), lineWidth)
	case eventloop.RunGates:
		var names []string
		for _, gate := range e.Gates {
			names = append(names, gate.Name)
		}
		return "running gates: " + strings.Join(names, ", ")
	case eventloop.MergeWorktree:
		return history.Named(e.Hat, e.Item) + " is merging"
	case eventloop.Published:
		return published(e)
	case eventloop.ItemsListed:
		return fmt.Sprintf("%s has %d to do: %s", history.Named(e.Hat, e.Item), len(e.Keys), plain.Line(strings.Join(e.Keys, ", "), lineWidth))
	case eventloop.ItemEnded:
		return fmt.Sprintf("%s: item %s is done", e.Hat, e.Key)
	}
	return ""
}

// opening stands for a script of several lines by its first.
func opening(script string) string {
	first, _, more := strings.Cut(strings.TrimSpace(script), "\n")
	if more {
		return first + " …"
	}
	return first
}

func published(e eventloop.Published) string {
	line := "  event " + history.Named(e.Topic, e.Item)
	if e.Default {
		line += " (by default)"
	}
	if text := plain.Line(e.Payload.Summary(), lineWidth); text != "" && !strings.HasPrefix(text, "{") {
		line += ": " + text
	}
	return line
}

// Question returns a question with its choices.
func Question(q eventloop.Question) string {
	text := history.Named(q.Hat, q.Item) + " asks: " + strings.TrimSpace(q.Text)
	for i, choice := range q.Choices {
		text += strings.TrimRight(fmt.Sprintf("\n%d. %s  %s", i+1, choice.Topic, choice.Description), " ")
	}
	return text
}
