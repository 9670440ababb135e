package chat

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/ops"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/view/report"
)

const (
	// mostText is in bytes. Both services take 4096, with all that is added to it.
	mostText  = 3000
	lineWidth = 120
)

// messageOf has no text for news that is only to be remembered.
func messageOf(n ops.News) message {
	switch {
	case n.Question != nil:
		return message{title: "a question from " + n.Run, text: questionText(*n.Question), choices: labelsOf(*n.Question)}
	case n.Ending != nil:
		return message{title: n.Ending.Headline(), text: pullLine(n.Ending.Pull) + describe(n.Ending.Status)}
	case n.Entry != nil && n.Entry.State == stored.Done:
		return message{title: n.Entry.ID + " is done", text: pullLine(n.Entry.Pull) + describeEntry(*n.Entry)}
	case n.Entry != nil:
		return message{title: n.Entry.ID + " has failed", text: describeEntry(*n.Entry)}
	case n.Queue != nil:
		return message{title: "the queue has ended (" + string(n.Queue.Reason) + ")", text: console.Tally(n.Queue.Queue)}
	}
	return message{}
}

// questionText shortens a long question, so that its choices still fit.
func questionText(q ops.Asked) string {
	q.Text, q.Choices = clip(q.Text, mostText*2/3), slices.Clone(q.Choices)
	for i, choice := range q.Choices {
		q.Choices[i].Description = oneLine(choice.Description)
	}
	return console.Question(q.Question)
}

func labelsOf(q ops.Asked) (labels []string) {
	const width = 40
	for i, choice := range q.Choices {
		labels = append(labels, plain.Line(fmt.Sprint(i+1, ". ", choice.Topic), width))
	}
	return labels
}

// pullLine is "" for work that was to have no pull request.
func pullLine(p *stored.Pull) string {
	switch {
	case p == nil:
		return ""
	case p.Trouble != "" || p.URL == "":
		return "PR: not delivered" + phrase.After("; ", ownWords(p.Trouble)) + "\n"
	case p.Draft:
		return "PR: " + p.URL + " (a draft)\n"
	}
	return "PR: " + p.URL + "\n"
}

// describe is `ralph status`, less whatever may quote an agent or a test.
func describe(s report.Status) string {
	s.Detail, s.Note, s.Active = ownWords(s.Detail), ownWords(s.Note), slices.Clone(s.Active)
	s.TestChanges, s.Budgets = slices.Clone(s.TestChanges), nil
	for i := range s.TestChanges {
		s.TestChanges[i].Why = ""
	}
	for i := range s.Active {
		s.Active[i].ToolCall, s.Active[i].LastOutput = "", ""
	}
	// A phone's font lines nothing up.
	var lines []string
	for line := range strings.Lines(console.Status(s, time.Now())) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(lines, "\n")
}

// ownWords cuts a reason where it would begin to quote output, or to lead up to that.
func ownWords(reason string) string {
	reason, _, quotes := strings.Cut(phrase.FirstLine(reason), ": ")
	if lead := strings.LastIndex(reason, "; "); quotes && lead > 0 {
		return reason[:lead]
	}
	return reason
}

func oneLine(text string) string { return plain.Line(text, lineWidth) }

func describeEntry(e ops.Entry) string {
	standing := phrase.After("\nWhy: ", ownWords(e.Reason))
	if e.State == stored.Done && e.Proof != nil {
		standing = phrase.After("\nProof: ", string(e.Proof.Level))
	}
	return "Spec: " + e.Spec + standing + "\nCost: " + e.Cost() + phrase.After("\nNext: ", e.Next)
}

func describeQueue(q ops.Queue) string {
	text := console.QueueState(q)
	for _, e := range q.Entries {
		if e.State == stored.Waiting {
			text += "\n" + e.ID + " waits: " + oneLine(e.Reason)
		}
	}
	return text
}

// clip makes text plain, and cuts it to a number of bytes.
func clip(text string, most int) string {
	return plain.Clip(strings.TrimSpace(plain.Text(text)), most)
}
