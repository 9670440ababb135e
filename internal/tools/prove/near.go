package prove

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/source"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// A topic holds the words by which other files would speak of some code.
type topic []string

const (
	// fewFiles is how many files stand for a topic.
	fewFiles = 3
	// mostSteps is how far from the changed code a test is looked for.
	mostSteps = 3
)

// nearTests lists the old test files that a mistake in the change would most
// likely fail: those that name the changed code, or else the code that uses it.
// They are a fifth of all at most, and are chosen by the base's text, which the
// author cannot edit.
func (s *span) nearTests() ([]string, error) {
	var topics []topic
	for _, f := range s.product() {
		topics = append(topics, f.topics()...)
	}
	votes := map[string]int{}
	for range mostSteps {
		mentions, err := s.repo.Mentions(s.from, slices.Concat(topics...))
		if err != nil {
			return nil, err
		}
		var wider []topic
		for _, words := range topics {
			counts := words.countIn(mentions)
			tests := best(counts, fewFiles, s.holdsOldTests)
			for rank, file := range tests {
				votes[file] += fewFiles - rank
			}
			if len(tests) == 0 {
				wider = append(wider, s.start.topicOf(best(counts, fewFiles, testfile.IsSource)...))
			}
		}
		topics = wider
	}
	return best(votes, max(fewFiles, len(s.start.testFiles)/5), s.end.has), nil
}

func (words topic) countIn(mentions map[string]map[string]int) map[string]int {
	counts := map[string]int{}
	for _, word := range words {
		for file, n := range mentions[word] {
			counts[file] += n
		}
	}
	return counts
}

// best returns the files of a kind that have the highest scores.
func best(scores map[string]int, most int, isKind func(string) bool) (files []string) {
	for _, file := range slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(scores[b]-scores[a], cmp.Compare(a, b)) }) {
		if len(files) < most && isKind(file) {
			files = append(files, file)
		}
	}
	return files
}

func (s *span) holdsOldTests(file string) bool {
	return testfile.SideOf(file) == testfile.Tests && (testfile.IsCollected(file) || len(s.start.outline(file).Tests) > 0)
}

// topicOf holds the names of some files, and all that they define.
func (c *catalog) topicOf(files ...string) (words topic) {
	for _, file := range files {
		words = append(words, namesIn(file, c.text(file))...)
	}
	return words
}

func namesIn(file, text string) topic {
	names := append(testfile.Defines(text), testfile.Stem(file))
	return slices.AppendSeq(names, maps.Keys(readCode(file, text).functions))
}

// topics has one for each function or name that changed. If a line outside the functions
// was lost, or there are no functions, another stands for the whole file.
func (f *file) topics() (topics []topic) {
	switch {
	case !f.was, testfile.IsProse(f.path):
		return nil
	case !testfile.IsSource(f.path):
		return []topic{{testfile.Stem(f.path)}}
	}
	old, now := readCode(f.path, f.old), readCode(f.path, f.new)
	for name, body := range old.functions {
		if now.functions[name] != body {
			topics = append(topics, topic{name})
		}
	}
	for _, name := range testfile.Defines(strings.Join(lacking(now.rest, old.rest), "\n")) {
		topics = append(topics, topic{name})
	}
	if len(lacking(old.rest, now.rest)) > 0 || len(old.functions) == 0 {
		topics = append(topics, namesIn(f.path, f.old))
	}
	return topics
}

// code is a program without its comments: its named functions, and the lines around them.
type code struct {
	functions map[string]string
	rest      []string
}

func readCode(file, text string) code {
	f, c := source.Parse(file, text), code{functions: map[string]string{}}
	functions := f.Functions()
	for first, last := 0, 0; first < len(f.Code); first = last + 1 {
		for last = first; last+1 < len(f.Code) && !f.StartsLine(last+1); {
			last++
		}
		line := f.Text[f.Code[first].At-f.Column(first) : f.Code[last].End()]
		for len(functions) > 0 && functions[0].Last < first {
			functions = functions[1:]
		}
		if len(functions) > 0 && functions[0].First <= last && functions[0].Name != "" {
			c.functions[functions[0].Name] += line + "\n"
		} else {
			c.rest = append(c.rest, line)
		}
	}
	return c
}

func (c code) equal(other code) bool {
	return maps.Equal(c.functions, other.functions) && slices.Equal(c.rest, other.rest)
}
