package queue

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/view/history"
)

func dryRun(c *cli.Context, request ops.QueueRequest) error {
	p, err := cmdline.Caller(c).PreviewQueue(request, func(_, text string) { cmdline.Warn(text) })
	if err != nil {
		return err
	}
	rows, left := [][]string{{"ROUND", "ID", "SPEC", "STARTS"}}, slices.Clone(p.Entries)
	for round, ids := range p.Rounds {
		for _, id := range ids {
			at := slices.IndexFunc(left, func(e ops.Entry) bool { return e.ID == id })
			rows = append(rows, []string{fmt.Sprint(round + 1), id, left[at].Spec, console.Origin(left[at].Entry)})
			left = slices.Delete(left, at, at+1)
		}
	}
	var text strings.Builder
	for _, e := range left {
		if e.State != stored.Done {
			fmt.Fprintf(&text, "Not %s, which is %s%s\n", e.ID, e.State, phrase.After(": ", phrase.FirstLine(e.Reason)))
		}
	}
	if request.PR {
		// The preview fails otherwise.
		text.WriteString("The forge accepts the token.\n")
	}
	if len(p.Rounds) == 0 {
		return cmdline.PrintPlain(c, "Dry run: no entry would start.\n"+text.String())
	}
	fmt.Fprint(c.App.Writer, "Dry run: no agent is started.\n\n")
	if err := cmdline.PrintTable(c.App.Writer, rows); err != nil {
		return err
	}
	return cmdline.PrintPlain(c, text.String()+"\n"+estimate(p, request))
}

func estimate(p ops.QueuePreview, request ops.QueueRequest) string {
	if p.Runs == 0 {
		return "There is no estimate, since this project has no completed run.\n"
	}
	text := fmt.Sprintf("Estimate, from %s: about %s and %s.\n", phrase.Count(p.Runs, "past run"), history.Dollars(p.CostUSD), phrase.Duration(p.Time))
	if p.Partial {
		text += "That leaves out turns of unknown cost.\n"
	}
	if p.MaxCostUSD > 0 && p.SpentUSD+p.CostUSD > p.MaxCostUSD {
		text += fmt.Sprintf("That is more than the %s which --max-cost leaves.\n", history.Dollars(max(0, p.MaxCostUSD-p.SpentUSD)))
	}
	if !request.Until.IsZero() && time.Until(request.Until) < p.Time {
		text += "That is longer than --until leaves.\n"
	}
	return text
}
