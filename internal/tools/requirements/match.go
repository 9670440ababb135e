package requirements

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// A Test is one that passes.
type Test struct {
	testreport.Test
	// Changed marks one that the work added or edited. Only those are matched by id
	// or by words: an older test's FR-001 is that of an older spec.
	Changed bool
	// Notes is from [NotesIn].
	Notes string
	// Text is its source.
	Text string
}

func (t Test) name() string { return strings.Join(t.Path, " / ") }

// Match gives each requirement the tests of the surest kind that it has.
func Match(requirements []Requirement, tests []Test) []job.Requirement {
	found := make([]map[job.Match][]string, len(requirements))
	for i := range found {
		found[i] = map[job.Match][]string{}
	}
	vocabulary, terms := vocabularyOf(requirements), termsOf(requirements)
	for _, t := range tests {
		for i, how := range matches(requirements, vocabulary, terms, t) {
			found[i][how] = append(found[i][how], t.ID())
		}
	}
	rows := []job.Requirement{}
	for i, r := range requirements {
		row := job.Requirement{ID: r.ID, Text: r.Text, Tests: []string{}, Match: job.NoMatch}
		for _, how := range []job.Match{job.ByStory, job.ByWords, job.Cited, job.Named} {
			if ids := found[i][how]; len(ids) > 0 {
				row.Tests, row.Match = ids, how
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// matches says how a test stands for requirements, by their indexes.
func matches(requirements []Requirement, v vocabulary, terms [][]string, t Test) map[int]job.Match {
	how, said, isSure := map[int]job.Match{}, atoms(t.name()+" / "+t.Notes), false
	for i, r := range requirements {
		switch {
		case r.test != "" && t.Answers(r.test):
			how[i], isSure = job.Named, true
		case !t.Changed || r.test != "":
		case cites(said, r.ID):
			how[i], isSure = job.Cited, true
		case holdsAll(t.Text, terms[i]):
			how[i] = job.ByWords
		case r.story != "" && cites(said, r.story):
			how[i] = job.ByStory
		}
	}
	if !t.Changed || isSure {
		return how
	}
	if i, found := v.nearest(t.name()); found && requirements[i].test == "" {
		how[i] = job.ByWords
	}
	return how
}

// cites looks for an id. One that is only a number needs a word before it, as in "Requirements 1.2, 1.3".
func cites(said []string, id string) bool {
	want := atoms(id)
	for i := range said {
		if len(want) == 0 || !slices.Equal(said[i:min(i+len(want), len(said))], want) {
			continue
		}
		if !isNumber(want[0]) {
			return true
		}
		cue := i - 1
		for cue > 0 && (isNumber(said[cue]) || said[cue] == "and") {
			cue--
		}
		if cue >= 0 && slices.Contains(strings.Fields("requirement requirements req criterion criteria ac story"), said[cue]) {
			return true
		}
	}
	return false
}
