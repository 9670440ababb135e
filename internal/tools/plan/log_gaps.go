package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	doneLine    = lazy.Compile(`(?im)^[^\pL\n]*(?:\[[^\]\n]*\][^\pL\n]*)?DONE\b[: \t*]+(.*)`)
	summaryLine = lazy.Compile(`(?im)^[^\pL\n]*(?:\[[^\]\n]*\][^\pL\n]*)?(?:FINAL )?SUMMARY\b.*[\pL\d].*`)
	tally       = lazy.Compile(`(?i)(\d+) ?(?:of|/) ?(\d+) tasks`)
)

// LogGaps lists what a progress log lacks: a DONE line for each task that must be
// done, and a SUMMARY that leaves none open.
func LogGaps(log string, tasks []*Task) []string {
	var gaps []string
	done := doneLine().FindAllStringSubmatch(log, -1)
	for _, task := range tasks {
		logged := slices.ContainsFunc(done, func(line []string) bool { return startsWith(line[1], task.ID) || startsWith(line[1], task.Title) })
		if task.Parent == "" && !task.Optional && !logged {
			gaps = append(gaps, fmt.Sprintf("no line `[YYYY-MM-DD HH:MM] DONE %s — what (commit)` for the task %q", task.ID, task.Title))
		}
	}
	switch summaries := summaryLine().FindAllString(log, -1); {
	case len(summaries) == 0:
		gaps = append(gaps, "no line `SUMMARY: what was built`")
	case !slices.ContainsFunc(summaries, isFinal):
		gaps = append(gaps, fmt.Sprintf("the SUMMARY is not final: %q", summaries[0]))
	}
	return gaps
}

// startsWith matches a whole name, so that T1 is neither T10 nor T1.2.
func startsWith(text, name string) bool {
	whole := regexp.MustCompile(`(?i)^` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `\.?(?:$|[^\pL\d.])`)
	return name != "" && whole.MatchString(text)
}

func isFinal(summary string) bool {
	count := tally().FindStringSubmatch(summary)
	return count == nil || count[1] == count[2]
}
