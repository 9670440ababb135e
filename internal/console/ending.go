package console

import (
	"fmt"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/history"
)

// Ending prints why a run ended, what it used, where its report is if one was
// saved, and the next command to type.
func (c *Console) Ending(loop *eventloop.Loop, ending eventloop.Ending, totals history.Totals, report string) {
	status := loop.Status()
	headline := "Stopped (" + string(ending.Reason) + ")"
	if ending.Reason.Final() {
		headline = strings.ToUpper(string(ending.Reason[:1])) + string(ending.Reason[1:])
	}
	used := fmt.Sprintf("Iterations: %d, time: %s, %s", status.Iterations, Duration(status.Runtime), Usage(totals))
	if report != "" {
		used += "\nReport: " + report
	}
	const mostLines = 60
	c.print(fmt.Sprintf("\n%s: %s\n%s", headline, excerpt(ending.Detail, mostLines), used))
	if p := c.Parallel; p != nil {
		c.print(fmt.Sprintf("Branch: %s, in %s", p.Branch(), p.Top()))
	}
	// What follows a parallel run that is over depends on its merge.
	if c.Parallel == nil || !ending.Reason.Final() {
		c.print("Next: " + history.NextCommand(loop, ending))
	}
}
