package requirements

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// term matches what a test would spell as the requirement does: a quoted value, the
// name in a call or alone in a code span, or a name in snake or camel case.
var term = lazy.Compile(`"([^"]*)"|\B'([^']*)'\B|(\w+)\(|` + "`(\\w+)`" + `|\b(\w+_\w+|\w*[a-z][A-Z]\w*)`)

func termsIn(text string) (terms []string) {
	for _, groups := range term().FindAllStringSubmatch(text, -1) {
		if found := strings.Join(groups[1:], ""); found != "" {
			terms = append(terms, found)
		}
	}
	return terms
}

// termsOf gives those of each requirement. One that only repeats earlier terms gets
// none, or any test of a function would stand for all that is asked of it.
func termsOf(requirements []Requirement) [][]string {
	all, known := make([][]string, len(requirements)), map[string]bool{}
	for i, r := range requirements {
		terms := termsIn(r.Text)
		for _, term := range terms {
			if !known[term] {
				all[i], known[term] = terms, true
			}
		}
	}
	return all
}

func holdsAll(text string, terms []string) bool {
	return len(terms) > 0 && !slices.ContainsFunc(terms, func(term string) bool { return !testfile.Mentions(text, term) })
}
