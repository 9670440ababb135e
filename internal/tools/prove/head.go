package prove

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// checkHead runs the tests of both sides, and refuses what fails only at the head.
func (t *trial) checkHead() (err error) {
	if err = t.runBase(t.work); err != nil {
		return err
	}
	if t.after, err = t.runHead(); err != nil {
		return err
	}
	if err = t.doubtTheCache(); err != nil {
		return err
	}
	t.verdict.Command = t.after.suite.Command
	t.work.heirs = t.work.heirsIn(t.after)
	if reason := t.whyUntestable(); reason != "" {
		t.giveUp(reason)
		t.quote(t.after)
		return nil
	}
	if t.after, err = t.settle(t.after, t.work.end, t.blames()); err != nil {
		return err
	}
	t.work.heirs = t.work.heirsIn(t.after)
	if t.judgeHead(); t.refused() {
		t.quote(t.after)
	}
	return nil
}

// doubtTheCache repeats a run whose failures may have been the machine's: a
// head that did not load, or a base that fails where the head does not.
func (t *trial) doubtTheCache() (err error) {
	before := &t.work.before
	isNews := func(group string) bool { return !before.IsBroken(group) }
	if t.after.remembered && (t.after.Unexplained() || slices.ContainsFunc(t.after.Broken, isNews)) {
		if t.after, err = t.lab.renew(t.after.experiment); err != nil {
			return err
		}
	}
	loadsNow := func(group string) bool { return !t.after.IsBroken(group) }
	if before.remembered && (slices.ContainsFunc(before.With(testreport.Failed), t.after.HasPassed) || slices.ContainsFunc(before.Broken, loadsNow)) {
		*before, err = t.lab.renew(before.experiment)
	}
	return err
}

func (t *trial) runBase(s *span) error {
	wished := t.wishedSuite(t.rules.Proof)
	if !s.start.hasTests() && wished.Command == "" && !s.start.has("Cargo.toml") {
		return nil
	}
	suite, err := t.lab.detect(s.from, wished)
	if err != nil {
		return err
	}
	if s.before, err = t.lab.run(experiment{about: "the base's tests", tree: s.from, suite: suite}); err != nil {
		return err
	}
	s.before, err = t.settle(s.before, s.start, func(test testreport.Test) bool { return !s.before.remembered && !t.ignores(test) })
	return err
}

// runHead keeps to the base's command for as long as that finds tests that pass.
func (t *trial) runHead() (run, error) {
	wished := t.wishedSuite(t.rules.Proof)
	if wished.Command == "" && t.work.before.empty() {
		own, _ := t.loadRules(t.configAt(t.work.to)) // a mistake there leaves it to detection
		wished = t.wishedSuite(own.Proof)
	}
	own, err := t.lab.detect(t.work.to, wished)
	if err != nil {
		return run{}, err
	}
	e := experiment{about: "the head's tests", tree: t.work.to, suite: t.work.before.suite}
	if !t.work.before.empty() && e.suite != own {
		if r, err := t.lab.run(e); err != nil || r.passes() && len(r.Broken) == 0 || own.Command == "" {
			return r, err
		}
	}
	e.suite = own
	return t.lab.run(e)
}

// whyUntestable tells a project whose tests cannot be run from a change that broke them.
func (t *trial) whyUntestable() string {
	before, after := t.work.before, t.after
	asserted := slices.ContainsFunc(lists.Filter(after.With(testreport.Failed), t.blames()), func(test testreport.Test) bool { return test.Asserted })
	switch {
	case after.passes(), before.passes(), asserted, after.empty() && !before.empty():
		return ""
	case after.NoRunner != "" && t.Repo.Prefix != "":
		return after.trouble() + ". Only " + t.Repo.Prefix + " was looked at: if the project is above it, run ralph there"
	case after.NoRunner != "", proc.NotStarted(after.Exit):
		return after.trouble()
	case after.suite.JUnit != "" && after.empty() && !after.TimedOut && t.work.start.hasTests():
		return fmt.Sprintf("the command (status %d) wrote no results to %s: have it write JUnit XML there, or mend --junit or proof.junit%s",
			after.Exit, after.suite.JUnit, t.leftOut())
	case !t.work.end.hasTests() && after.empty():
		return "the project has no tests"
	case t.work.start.hasTests():
		return fmt.Sprintf("no test passes in a clean copy, at the base or at the head: %s. %s",
			cmp.Or(after.trouble(), after.Counts()), "If they need more than git holds, set worktree.copy or worktree.setup"+t.leftOut())
	}
	return ""
}

// blames returns the test for a failure at the head that is the change's doing.
func (t *trial) blames() func(testreport.Test) bool {
	ancestors := t.work.ancestors()
	return func(test testreport.Test) bool {
		old, known := ancestors[test.ID()]
		failedBefore := old.Status == testreport.Failed || !known && t.work.before.IsBroken(test.Group) && t.work.wasWritten(test)
		return !failedBefore && !t.ignores(test)
	}
}

func (t *trial) ignores(test testreport.Test) bool {
	return slices.ContainsFunc(t.Ignore, test.Answers)
}

func (t *trial) judgeHead() {
	v, before, after := &t.verdict, t.work.before, t.after
	if after.empty() && t.work.end.hasTests() || after.Unexplained() && !before.Unexplained() && !after.empty() {
		t.refuse(Problem{Kind: NoResults, Message: after.trouble(), Cure: t.cureForSilence()})
		return
	}
	blames, ancestors := t.blames(), t.work.ancestors()
	for _, test := range innermost(after.With(testreport.Failed)) {
		if !blames(test) {
			v.FailingBefore = append(v.FailingBefore, test.ID())
			continue
		}
		p := Problem{Kind: Fails, Test: test.ID(), File: t.work.end.find(test).file, Message: test.ID() + " fails", Cure: "make it pass" + t.leftOut()}
		if ancestors[test.ID()].Status == testreport.Passed {
			p.Message += ", and passed at the base"
			p.Cure = "mend the code; if the test is out of date, update it and declare that" + t.leftOut()
		}
		t.refuse(p)
	}
	for _, group := range after.Broken {
		if before.IsBroken(group) {
			v.FailingBefore = append(v.FailingBefore, group)
			continue
		}
		t.refuse(Problem{Kind: Fails, Test: group, Message: groupName(group) + " does not compile, load or run to its end", Cure: "mend what the output names" + t.leftOut()})
	}
}

func groupName(group string) string {
	if group == testreport.Everything {
		return "the project"
	}
	return group
}

func (t *trial) cureForSilence() string {
	if t.after.TimedOut {
		return "end what hangs, or raise proof.timeout" + t.unheeded()
	}
	return fmt.Sprintf("make `%s` run the tests and succeed in a fresh clone%s", cmp.Or(t.after.suite.Command, t.work.before.suite.Command), t.leftOut())
}

// innermost leaves out a test that only sums up its subtests.
func innermost(tests []testreport.Test) []testreport.Test {
	outer := map[string]bool{}
	for _, test := range tests {
		for depth := 1; depth < len(test.Path); depth++ {
			outer[testreport.Test{Group: test.Group, Path: test.Path[:depth]}.ID()] = true
		}
	}
	return lists.Filter(tests, func(test testreport.Test) bool { return !outer[test.ID()] })
}

// leftOut names what the checkout has and the clean copy lacks, if that could be the cause.
func (t *trial) leftOut() (hint string) {
	needed := func(file string) bool {
		name := testfile.Stem(file)
		if files.IsMarkdown(file) {
			// A spec shares its stem with the tests and the folders of its work.
			name = path.Base(file)
		}
		return !testfile.IsGenerated(file+"/") && (testfile.IsSource(file) || strings.Contains(t.after.Output, name))
	}
	if loose := lists.Filter(t.verdict.Uncommitted, needed); len(loose) > 0 {
		hint = ". Not committed, and so not in the clean copy: " + phrase.Names(loose)
	}
	if ignored := lists.Filter(testfile.Below(t.Repo.Prefix, t.lab.ignored()), needed); len(ignored) > 0 {
		hint += ". Git ignores " + phrase.Names(ignored) + ", so the clean copy lacks it: if it is needed, commit it or name it in worktree.copy"
	}
	return hint + t.unheeded()
}
