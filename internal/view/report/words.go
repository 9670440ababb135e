package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
)

// A Tally counts the tasks that bear a mark.
type Tally struct {
	Mark  Mark
	Count int
}

// Tallies counts the outermost tasks, leaving out the marks that none bears.
func (r *Report) Tallies() (all []Tally) {
	counts := map[Mark]int{}
	for _, t := range r.Tasks {
		counts[t.Mark]++
	}
	for _, mark := range []Mark{Verified, Unverified, Failed, Blocked} {
		if counts[mark] > 0 {
			all = append(all, Tally{mark, counts[mark]})
		}
	}
	return all
}

func (r *Report) tallied() string {
	var parts []string
	for _, t := range r.Tallies() {
		parts = append(parts, fmt.Sprintf("%d %s", t.Count, t.Mark))
	}
	return strings.Join(parts, ", ")
}

func (c Check) name() string {
	const width = 120
	if c.isProof() {
		return plain.Line("the proof"+phrase.After(", as ", c.Detail), width)
	}
	return plain.Line(cmp.Or(c.Command, c.Kind), width)
}

// Result says what a check showed.
func (c Check) Result() string {
	text := fmt.Sprintf("exit %d, does not hold", c.Exit)
	if c.Holds {
		text = fmt.Sprintf("exit %d, holds%s", c.Exit, bracketed(string(c.Level)))
	}
	if c.Weak {
		text += " weakly"
	}
	if c.Times > 1 {
		text += fmt.Sprintf(" (%d times)", c.Times)
	}
	return text
}

// Remarks gives the detail, and the tests unless that names them.
func (c Check) Remarks() string {
	tests := strings.Join(c.Tests, ", ")
	if strings.Contains(c.Detail, tests) {
		return c.Detail
	}
	return strings.TrimPrefix(c.Detail+"; tests: "+tests, "; ")
}

// Reply gives the choice and the text together.
func (a Answer) Reply() string { return strings.TrimSpace(a.Choice + " " + a.Text) }

// Cost is empty for a hat that no agent wears.
func (u HatUsage) Cost() string {
	if u.Turns == 0 && u.CostUSD == 0 {
		return ""
	}
	return u.Totals.Cost()
}

func seconds(s history.Seconds) string { return phrase.Duration(s.Duration()) }

func clock(t time.Time) string { return t.Local().Format(time.TimeOnly) }

// abridge makes a text printable, and cuts a long one short.
func abridge(text string) string {
	const longest = 4000
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + fmt.Sprintf("… (%d bytes more)", len(text)-longest)
	}
	return strings.TrimSpace(plain.Text(text))
}

func bracketed(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}
