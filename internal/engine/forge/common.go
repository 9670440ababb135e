package forge

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/plain"
)

const (
	// summaryWidth keeps a status within the 140 characters that GitHub takes.
	summaryWidth = 130
	longestLog   = 64 << 10
)

// currentPull picks among a branch's pull requests.
func currentPull(pulls []Pull, err error) (Pull, error) {
	if err != nil || len(pulls) == 0 {
		return Pull{}, cmp.Or(err, ErrNotFound)
	}
	if i := slices.IndexFunc(pulls, func(p Pull) bool { return p.State == Open }); i >= 0 {
		return pulls[i], nil
	}
	return slices.MaxFunc(pulls, func(a, b Pull) int { return a.Number - b.Number }), nil
}

func pullState(open, merged bool) PullState {
	switch {
	case merged:
		return Merged
	case open:
		return Open
	}
	return Closed
}

// resultOf reads a status's state, or a job's conclusion, on either forge.
func resultOf(word string) Result {
	switch word {
	case "success", "neutral", "skipped", "warning":
		return Passed
	case "failure", "error", "timed_out", "startup_failure":
		return Failed
	}
	return Pending
}

// byName keeps one check of each name. GitHub lists one for every workflow and every
// event that ran it, and a pass in one must not hide a failure in another.
func byName(checks []Check) []Check {
	rank := func(c Check) int { return slices.Index([]Result{Failed, Passed, Pending}, c.Result) }
	slices.SortFunc(checks, func(a, b Check) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), rank(a)-rank(b), cmp.Compare(b.job, a.job))
	})
	return slices.CompactFunc(checks, func(a, b Check) bool { return a.Name == b.Name })
}

func oldestFirst(issues []Issue) []Issue {
	slices.SortFunc(issues, func(a, b Issue) int { return a.Number - b.Number })
	// A page may repeat the end of the last, if the list grew in between.
	return slices.CompactFunc(issues, func(a, b Issue) bool { return a.Number == b.Number })
}

// logEnd takes a log that has expired, or that the token may not read, for none.
func logEnd(log []byte, err error) (string, error) {
	if _, refused := errors.AsType[*RefusedError](err); refused {
		return "", nil
	} else if err != nil {
		return "", err
	}
	text := string(log)
	if len(text) > longestLog {
		_, text, _ = strings.Cut(text[len(text)-longestLog:], "\n")
	}
	return plain.Text(text), nil
}
