package console

import (
	"fmt"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// Status lays a run's status out as labelled lines, leaving out the empty ones.
func Status(s report.Status, now time.Time) string {
	const labelWidth, mostLines = 12, 12
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%-*s%s\n", labelWidth, label+":", phrase.Hang(value, strings.Repeat(" ", labelWidth)))
		}
	}
	line("Run", s.ID)
	line("Spec", s.Spec)
	line("Branch", s.Branch)
	line("State", s.Headline())
	line("Why", excerpt(s.Detail, mostLines))
	if s.State == history.Completed {
		line("Verdict", plain.Line(s.Sentence(), changeWidth))
	}
	line("Changed", strings.Join(append(listed(s.TestLines()), listed(s.TermLines())...), "\n"))
	line("Iterations", fmt.Sprintf("%d of at most %d, in %s", s.Iterations, s.MaxIterations, phrase.Duration(s.Runtime.Duration())))
	line("Cost", s.LabelledCost())
	line("Items", s.Items.String())
	line("Budgets", describeBudgets(s.Budgets))
	for _, a := range s.Active {
		line("Now", describeActive(a))
	}
	for _, q := range s.Questions {
		line("Question", history.Named(q.Hat, q.Item)+" asks: "+excerpt(q.Text, mostLines))
	}
	if s.WakeAt != nil {
		line("Wakes", fmt.Sprintf("%s (in %s)", phrase.Moment(*s.WakeAt), phrase.Duration(s.WakeAt.Sub(now))))
	}
	line("Next", s.Next)
	return text.String()
}

// describeBudgets leaves out the hats that have not been woken, and in a large
// workflow those that have no limit.
func describeBudgets(budgets []history.Budget) string {
	const width, few = 66, 12
	lines := []string{""}
	for _, b := range budgets {
		if b.Used == 0 || b.Limit == nil && len(budgets) > few {
			continue
		}
		entry := fmt.Sprintf("%s %d", history.Named(b.Hat, b.Item), b.Used)
		if b.Limit != nil {
			entry += fmt.Sprintf("/%d", *b.Limit)
		}
		if last := lines[len(lines)-1]; last != "" && len(last)+len(entry) > width {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += entry + ", "
	}
	return strings.TrimSuffix(strings.ReplaceAll(strings.Join(lines, "\n"), ", \n", ",\n"), ", ")
}

func describeActive(a history.Active) string {
	text := history.Named(a.Hat, a.Item) + " (" + string(a.Kind) + ")"
	if a.Kind == history.Turn {
		text = fmt.Sprintf("#%d %s (%s)", a.Iteration, history.Named(a.Hat, a.Item), a.Backend)
	}
	text += fmt.Sprintf(" for %s, silent for %s", phrase.Duration(a.Elapsed.Duration()), phrase.Duration(a.Silent.Duration()))
	text += phrase.After("\nruns ", plain.Line(a.Command, lineWidth))
	if a.ToolCall != "" {
		return text + "\nin " + a.ToolCall
	}
	return text + phrase.After("\nlast: ", a.LastOutput)
}
