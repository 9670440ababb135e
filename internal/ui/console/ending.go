package console

import (
	"fmt"
	"os"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// Ending prints why a run ended, its verdict, what it used, where its report is if one was
// saved, and the next command to type.
func (c *Console) Ending(loop *eventloop.Loop, ending eventloop.Ending, totals history.Totals, closing report.Closing) {
	status := loop.Status()
	used := fmt.Sprintf("Iterations: %d, time: %s, %s", status.Iterations, phrase.Duration(status.Runtime), totals.CostAndTokens())
	if closing.File != "" {
		used += "\nReport: " + closing.File + " (and .html)"
	}
	c.print(fmt.Sprintf("\n%s\n%s%s", Headline(ending), describeVerdict(closing, ending), used))
	if p := c.Parallel; p != nil {
		c.print(fmt.Sprintf("Branch: %s, in %s", p.Branch(), p.Top()))
	}
	// What follows a parallel run that is over depends on its merge.
	if c.Parallel == nil || !ending.Reason.Final() {
		c.print("Next: " + history.NextCommand(loop, ending))
	}
}

// Headline says how a run ended, and why.
func Headline(ending eventloop.Ending) string {
	const mostLines = 60
	how := "Stopped (" + string(ending.Reason) + ")"
	if ending.Reason.Final() {
		how = strings.ToUpper(string(ending.Reason[:1])) + string(ending.Reason[1:])
	}
	return how + ": " + excerpt(ending.Detail, mostLines)
}

// describeVerdict gives the mark only to a run that completed: of any other, the ending says enough.
func describeVerdict(v report.Closing, ending eventloop.Ending) (text string) {
	if ending.Reason == eventloop.Completed {
		text = "Verdict: " + plain.Line(v.Sentence(), changeWidth) + "\n"
	}
	list := func(title string, lines []string) {
		if len(lines) > 0 {
			text += title + ":\n  " + strings.Join(listed(lines), "\n  ") + "\n"
		}
	}
	list("Changed tests", v.TestLines())
	list("Changed spec or configuration", v.TermLines())
	if ending.Reason == eventloop.Completed {
		list("Passed over in the plan", v.PassedOver)
	}
	return text
}

const changeWidth = 240

// listed keeps a list short, and each entry to one line. The report has it whole.
func listed(lines []string) (short []string) {
	const most = 10
	for _, line := range phrase.Few(lines, most) {
		short = append(short, plain.Line(line, changeWidth))
	}
	return short
}

// endingStart begins what a run prints at its ending. All else in a log is timed or indented.
var endingStart = lazy.Compile(`\n\n(Completed|Cancelled|Stopped \(\w+\)): `)

// LastWords returns the ending that another process printed in its log after an
// offset, and all that followed it.
func LastWords(log string, offset int64, status int) string {
	raw, _ := os.ReadFile(log)
	text := string(raw[min(offset, int64(len(raw))):])
	if found := endingStart().FindStringIndex(text); found != nil {
		return strings.TrimLeft(text[found[0]:], "\n")
	}
	return fmt.Sprintf("ralph ended with status %d before the run did; its output is in %s\nNext: ralph status\n", status, log)
}
