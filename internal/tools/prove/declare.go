package prove

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// A claim is a change that must be declared.
type claim struct {
	job.TestChange
	// test is its result at the base, if it has one.
	test testreport.Test
	// message says what is wrong, and mend what to do if the change was not meant.
	message, mend string
	// others are files that could be declared in its place.
	others []string
}

var trailer = lazy.Compile(`(?mi)^[ \t]*Test-Change:[ \t]*(\S.*?):[ \t]+(\S.*(?:\n[ \t]+\S.*)*)`)

// gatherDeclarations adds those of the commits and of the run to the caller's.
func (t *trial) gatherDeclarations(tip, since string) error {
	messages, err := t.Repo.Messages(tip, since)
	t.Declarations = slices.Clone(t.Declarations)
	for _, message := range messages {
		for _, m := range trailer().FindAllStringSubmatch(message, -1) {
			t.Declarations = append(t.Declarations, job.Declaration{Name: m[1], Why: strings.Join(strings.Fields(m[2]), " ")})
		}
	}
	if err != nil || t.Run == nil {
		return err
	}
	records, err := job.Declarations(*t.Run).Records()
	for _, r := range records {
		t.Declarations = append(t.Declarations, r.Entry)
	}
	return err
}

// answers reports whether a declaration's name covers the change.
func (c claim) answers(name string) bool {
	if name == c.declarable() {
		return true
	}
	name = bareName(name)
	if name == c.Name || covers(name, c.File) {
		return true
	}
	if file, test, found := strings.Cut(name, "::"); found && file == c.File {
		name = test
	} else if found && testfile.IsSource(file) {
		return false
	}
	if strings.ContainsAny(name, "*?") {
		matched, _ := path.Match(name, c.Name)
		return matched
	}
	return c.Name != c.File && (testfile.Key(name) == testfile.Key(c.Name) && testfile.Key(name) != "" || len(c.test.Path) > 0 && c.test.Answers(name))
}

// bareName takes off what a person or an agent may have put around a name.
func bareName(name string) string { return strings.Trim(strings.TrimPrefix(name, "./"), "`\"'") }

// declarable is the change's name as a trailer can hold it.
func (c claim) declarable() string { return strings.ReplaceAll(c.Name, ": ", " ") }

// covers reports whether a name is a file's, that of a folder above it, or a glob of either.
func covers(name, file string) bool {
	name = path.Clean(name)
	matched, _ := doublestar.Match(name+"{,/**}", file)
	// The brackets of app/[id]/ need not be a glob's.
	return file != "" && (matched || name == path.Base(file) || strings.HasPrefix(file+"/", name+"/"))
}

func (t *trial) declares(c claim) bool {
	return slices.ContainsFunc(t.Declarations, func(d job.Declaration) bool { return c.answers(d.Name) })
}

// demand lists a change, and refuses it unless it has come as far as it must.
func (t *trial) demand(c claim) {
	if slices.ContainsFunc(t.verdict.TestChanges, func(known job.TestChange) bool { return known.Name == c.Name && known.File == c.File }) {
		return
	}
	// The old text is left out, so that one approval holds against any base.
	c.Digest = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", c.Name, c.File, c.New)))
	c.Old, c.New = abridged(c.Old, c.New)
	t.findStatus(&c)
	t.verdict.TestChanges = append(t.verdict.TestChanges, c.TestChange)
	p := Problem{File: c.File}
	if c.Name != c.File {
		p.Test = c.Name
	}
	switch {
	case c.Status == job.Undeclared:
		p.Kind, p.Message, p.Cure = Undeclared, c.message, c.mend+"; or, if the change is meant, "+t.howToDeclare(c)
	case c.Status == job.Declared && (t.Run != nil || t.verdict.Approver == Person):
		p.Kind, p.Message, p.Cure = Unapproved, "the change to "+c.Name+" is declared, and not yet approved", t.howToApprove(c)
	default:
		return
	}
	t.refuse(p)
}

func (t *trial) findStatus(c *claim) {
	c.Status = job.Undeclared
	for _, d := range t.Declarations {
		if d.Digest != c.Digest && !c.answers(d.Name) {
			continue
		}
		if d.Why != "" {
			c.Why = d.Why
		}
		switch mayApprove := d.By != "" && (d.By != job.ByReviewer || !t.asksPerson()); {
		case mayApprove && (d.Digest == "" || d.Digest == c.Digest):
			c.Status, c.By = job.Approved, d.By
		case c.Status == job.Undeclared:
			c.Status = job.Declared
		}
	}
}

func (t *trial) howToDeclare(c claim) (how string) {
	name := c.declarable()
	if how = fmt.Sprintf("add the commit trailer `Test-Change: %s: WHY`, or pass --allow %s", name, proc.Word(name)); t.Run != nil {
		how = fmt.Sprintf("run `ralph tools test declare %s --why TEXT`", proc.Word(name))
	}
	if len(c.others) > 0 {
		how += ". If the cause is the change to " + phrase.Names(c.others) + ", declare that file instead"
	}
	if c.File != "" && slices.ContainsFunc(t.verdict.Problems, func(p Problem) bool { return p.File == c.File }) {
		how += ". The name " + c.File + " covers all the tests in that file"
	}
	return how
}

func (t *trial) howToApprove(c claim) string {
	if t.Run == nil {
		return "proof.test_changes is ask, so a person must pass --allow " + proc.Word(c.Name)
	}
	command := "`ralph tools test approve " + proc.Word(c.Name) + workspace.Selector(t.Run.RunID) + "`"
	if t.verdict.Approver == Person {
		return "only a person can approve it, so ask them to run " + command
	}
	return "a reviewer must approve it; a person can, with " + command
}

const longestText = 6000

// abridged keeps what an approver must see of long texts: the lines that differ.
func abridged(old, now string) (string, string) {
	if len(old)+len(now) > longestText {
		old, now = difference(lines(old), lines(now))
	}
	return shortened(old), shortened(now)
}

func shortened(text string) string {
	switch {
	case strings.ContainsRune(text, 0):
		return fmt.Sprintf("(%d bytes that are no text)", len(text))
	case len(text) > longestText:
		return strings.ToValidUTF8(text[:longestText], "") + "\n… (the rest is in the diff)"
	}
	return text
}
