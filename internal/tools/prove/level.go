package prove

import (
	"context"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// A witness is a test that passes at the head, and not on the base's code.
type witness struct {
	testreport.Test
	file string
	// asserted says that it failed an assertion there. Anything new fails by not loading.
	asserted bool
}

// checkNovelty looks for something that the base's code fails, and sets the level.
func (t *trial) checkNovelty() error {
	witnesses, err := t.findWitnesses()
	if err != nil {
		return err
	}
	verified, err := t.verifyShowsChange()
	if err != nil {
		return err
	}
	t.weigh(witnesses, verified)
	return t.scrutinize(witnesses)
}

// weigh sets the level, and the reason for any but proved.
func (t *trial) weigh(witnesses []witness, verified bool) {
	v := &t.verdict
	switch {
	case len(t.work.files) == 0:
		v.Level, v.Reason = job.Unproved, "nothing has changed since the base"
	case len(witnesses) > 0 || verified:
		v.Level = job.Proved
	case !t.after.passes():
		v.Level, v.Reason = job.Unproved, "no test passes"
	case len(v.NewTests) > 0:
		v.Level, v.Reason = job.Preserved, "nothing broke, but the new tests pass on the base's code too"
	default:
		v.Level, v.Reason = job.Preserved, "nothing broke, and no test shows anything new"
	}
}

func (t *trial) findWitnesses() ([]witness, error) {
	s := t.work
	if len(s.product()) == 0 {
		return nil, nil
	}
	witnesses, fresh := slices.Clone(s.mended), t.freshTests()
	only := lists.Filter(slices.Concat(s.end.filesWith(fresh), pathsOf(s.judges(testfile.Tests))), s.end.has)
	slices.Sort(only)
	if only = slices.Compact(only); len(only) > 0 || len(s.judges(testfile.Support)) > 0 {
		tree, err := s.withNewTests()
		if err != nil {
			return nil, err
		}
		red, err := t.lab.run(experiment{about: "the head's tests on the base's code", tree: tree, suite: t.after.suite, only: t.narrowed(only)})
		if err != nil {
			return nil, err
		}
		witnesses = append(witnesses, t.failingIn(red, fresh)...)
	}
	// An example in the docs that was mended, or added, shows nothing of code that stayed as it was.
	onlyDocs := s.changesOnlyDocs()
	return lists.Filter(witnesses, func(w witness) bool {
		return !slices.Contains(t.verdict.Flaky, w.ID()) && (!onlyDocs || s.end.find(w.Test).Text != "")
	}), nil
}

// narrowed asks for all the tests if old data has changed, since any may read it.
func (t *trial) narrowed(only []string) []string {
	if slices.ContainsFunc(t.work.judges(testfile.Support), func(f *file) bool { return f.was && !testfile.IsSource(f.path) }) {
		return nil
	}
	return only
}

func (t *trial) failingIn(red run, fresh []testreport.Test) (witnesses []witness) {
	isFresh, ancestors := among(fresh), t.work.ancestors()
	for _, test := range innermost(t.after.With(testreport.Passed)) {
		there := red.Find(test.ID())
		old, isOld := ancestors[test.ID()]
		// An old test may fail there for a new row in its table or its data.
		asserts := there.Asserted && old.Status != testreport.Failed
		fails := there.Status != testreport.Passed && there.Status != testreport.Skipped
		if asserts || fails && isFresh(test) && (!isOld || !t.work.followsRename(old, test)) {
			witnesses = append(witnesses, witness{test, t.work.end.find(test).file, there.Asserted})
		}
	}
	return witnesses
}

var identifier = lazy.Compile(`[\pL_][\pL\pN_]*`)

// followsRename reports a test that was edited in nothing but the names that it uses.
func (s *span) followsRename(old, now testreport.Test) bool {
	was, is := s.start.find(old).Body(), s.end.find(now).Body()
	return was != is && identifier().ReplaceAllString(was, "_") == identifier().ReplaceAllString(is, "_")
}

// verifyShowsChange reports that the caller's command fails at the base, and passes at the head.
func (t *trial) verifyShowsChange() (_ bool, err error) {
	if strings.TrimSpace(t.Verify) == "" || len(t.work.files) == 0 {
		return false, nil
	}
	// With the head's tests, or a command that names a new one would fail for want of it.
	tree := t.work.from
	if len(t.work.product()) > 0 {
		if tree, err = t.work.withNewTests(); err != nil {
			return false, err
		}
	}
	if before, err := t.verifies(tree); err != nil || before {
		return false, err
	}
	// One that fails in any copy shows nothing.
	return t.verifies(t.work.to)
}

func (t *trial) verifies(tree string) (bool, error) {
	dir, err := t.lab.checkOut(tree)
	if err != nil {
		return false, err
	}
	env := append(environ(dir), "PWD="+dir, job.ContextVar+"=", job.GateVar+"=")
	result := proc.Run(t.ctx, proc.Spec{Argv: proc.Bash(t.Verify), Dir: dir, Env: env, Timeout: t.rules.Proof.Timeout, MergeStderr: true})
	return result.OK(), context.Cause(t.ctx)
}
