package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// A lostDoc is a doc comment whose examples the head no longer has whole.
type lostDoc struct {
	testfile.Doc
	file *file
	// function is the one that carries it in the copy.
	function string
}

// checkExamples holds the code to the old form of the examples in its doc
// comments. They are a part of it, so they go back in beside the new ones.
func (t *trial) checkExamples() error {
	lost := t.work.lostDocs()
	if len(lost) == 0 || t.work.changesOnlyDocs() {
		return nil
	}
	tree, err := t.work.withDocs(lost)
	if err != nil {
		return err
	}
	r, err := t.lab.run(experiment{about: "the base's examples on the head's code", tree: tree, suite: t.after.suite})
	for _, doc := range lost {
		if slices.ContainsFunc(r.With(testreport.Failed), func(test testreport.Test) bool { return strings.HasSuffix(test.ID(), doc.function) }) {
			t.demand(examplesClaim(doc.file))
		}
	}
	if t.refused() {
		t.quote(r)
	}
	return err
}

func (s *span) lostDocs() (lost []lostDoc) {
	var kept []string
	for _, f := range s.files {
		kept = append(kept, examplesIn(f.path, f.new)...)
	}
	for _, f := range lists.Filter(s.product(), func(f *file) bool { return f.is }) {
		for _, doc := range testfile.DocsOf(f.path, f.old) {
			if len(lacking(doc.Examples, kept)) > 0 && s.ranExamplesOf(f) {
				lost = append(lost, lostDoc{doc, f, fmt.Sprint("_old_example_", len(lost))})
			}
		}
	}
	return lost
}

// ranExamplesOf looks for a result at the base that names the file, and is written in no test file.
func (s *span) ranExamplesOf(f *file) bool {
	return slices.ContainsFunc(s.before.Tests, func(test testreport.Test) bool {
		return strings.Contains(test.ID(), testfile.Stem(f.path)) && s.start.find(test).Text == ""
	})
}

// editedDocsOf finds the file that a result names, if that has lost a line of its examples.
func (s *span) editedDocsOf(test testreport.Test) *file {
	for _, f := range s.files {
		if testfile.Mentions(test.ID(), testfile.Stem(f.path)) && len(lacking(examplesIn(f.path, f.old), examplesIn(f.path, f.new))) > 0 {
			return f
		}
	}
	return nil
}

// isMovedExample reports a function's example that went with it to another module, and so
// has another name. Every example that left its file must have arrived whole.
func (s *span) isMovedExample(old, now testreport.Test) bool {
	if lastName(old) != lastName(now) || s.end.find(now).Text != "" {
		return false
	}
	var left, kept []string
	for _, f := range s.product() {
		examples := examplesIn(f.path, f.new)
		if kept = append(kept, examples...); strings.Contains(old.ID(), testfile.Stem(f.path)) {
			left = append(left, lacking(examplesIn(f.path, f.old), examples)...)
		}
	}
	return len(left) > 0 && len(lacking(left, kept)) == 0
}

func lastName(test testreport.Test) (name string) {
	if names := identifier().FindAllString(test.ID(), -1); len(names) > 0 {
		name = names[len(names)-1]
	}
	return name
}

func (s *span) withDocs(docs []lostDoc) (string, error) {
	var grafts []git.Graft
	for _, f := range s.files {
		text := f.new
		for _, doc := range lists.Filter(docs, func(doc lostDoc) bool { return doc.file == f }) {
			text += doc.On(f.path, doc.function)
		}
		if text != f.new {
			grafts = append(grafts, git.Graft{Path: f.path, Text: []byte(text)})
		}
	}
	return s.repo.Graft(s.to, grafts...)
}

func examplesIn(file, text string) (lines []string) {
	for _, doc := range testfile.DocsOf(file, text) {
		lines = append(lines, doc.Examples...)
	}
	return lines
}

func examplesClaim(f *file) claim {
	old, now := difference(examplesIn(f.path, f.old), examplesIn(f.path, f.new))
	return claim{
		TestChange: job.TestChange{Name: f.path, File: f.path, Kind: job.Edited, Old: old, New: now},
		message:    "an example in the docs of " + f.path + " fails in its old form", mend: "make it pass as it was",
	}
}

// changesOnlyDocs reports that the product differs in nothing but comments and prose.
func (s *span) changesOnlyDocs() bool {
	return !slices.ContainsFunc(s.product(), func(f *file) bool {
		if !testfile.IsSource(f.path) {
			return !testfile.IsProse(f.path)
		}
		return !readCode(f.path, f.old).equal(readCode(f.path, f.new))
	})
}
