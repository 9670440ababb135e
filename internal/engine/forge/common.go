package forge

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/plain"
)

const (
	// noteMark begins ralph's note. Its author may be the very person who reviews.
	noteMark = "<!-- ralph -->\n"
	// summaryWidth keeps a status within the 140 characters that GitHub takes.
	summaryWidth = 130
	longestLog   = 64 << 10
)

// A remark is a comment in the conversation of an issue or a pull request.
type remark struct {
	Comment
	id  int64
	bot bool
}

// findNote returns ralph's note, or the zero remark. Anybody can write the mark,
// but only ralph's is from an app or from somebody with write access.
func findNote(ctx context.Context, f Forge, remarks []remark) (remark, error) {
	for _, r := range remarks {
		if !isNote(r.Comment) {
			continue
		} else if r.bot {
			return r, nil
		}
		if ours, err := f.MayWrite(ctx, r.Author); ours {
			return r, nil
		} else if err != nil && !refusedWith(err, http.StatusForbidden) {
			return remark{}, err
		}
	}
	return remark{}, nil
}

func isNote(c Comment) bool { return strings.HasPrefix(c.Body, strings.TrimSpace(noteMark)) }

// conversation merges remarks and reviews, leaving out what says nothing.
func conversation(remarks []remark, reviews []Comment) (all []Comment) {
	for _, r := range remarks {
		all = append(all, r.Comment)
	}
	all = slices.DeleteFunc(append(all, reviews...), func(c Comment) bool {
		return isNote(c) || strings.TrimSpace(c.Body) == "" && c.Verdict == ""
	})
	slices.SortStableFunc(all, func(a, b Comment) int { return a.At.Compare(b.At) })
	return all
}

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
