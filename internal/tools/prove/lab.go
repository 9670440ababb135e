package prove

import (
	"errors"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// A lab runs tests on trees. It has one copy of the project, which it makes when
// the cache first fails it, since the dependencies are slow to copy.
type lab struct {
	*trial
	maker workcopy.Maker
	cache cache
	copy  *git.Scratch
	// onDisk is the tree that the checkout holds, but for documents, or "".
	onDisk string
	// furnished lists what the copy got besides a tree.
	furnished []string
	build     *buildFolder
	// ignored lists the ignored paths of the checkout that the copy lacks.
	ignored func() []string
}

func newLab(t *trial) *lab {
	l := &lab{trial: t, maker: workcopy.Maker{From: t.Repo, Settings: t.rules.Worktree}, cache: openCache(t.Repo, t.rules)}
	l.ignored = sync.OnceValue(func() []string {
		paths, _ := l.maker.LeftOut(nil) // they are only a hint
		return paths
	})
	return l
}

// An experiment is a run of the tests that may be asked for.
type experiment struct {
	// about completes "running …".
	about string
	tree  string
	suite testreport.Suite
	only  []string
}

// A run is how an experiment ended.
type run struct {
	testreport.Report
	// NoRunner says why nothing was run.
	NoRunner string
	// Flaky lists the tests that failed, and passed when tried again.
	Flaky []string
	At    time.Time

	experiment
	remembered bool
}

// empty reports a run that shows nothing of any test.
func (r run) empty() bool { return r.TimedOut || r.NothingRan() }

func (r run) passes() bool { return !r.TimedOut && len(r.With(testreport.Passed)) > 0 }

func (r run) trouble() string {
	switch {
	case r.NoRunner != "":
		return r.NoRunner
	case r.TimedOut:
		return "the tests ran out of time"
	}
	return r.Trouble()
}

// run returns a result that is known, or else gets one.
func (l *lab) run(e experiment) (run, error) {
	var r run
	if l.cache.get(&r, e.tree, e.suite, e.only) && r.fresh() {
		r.experiment, r.remembered = e, true
		return r, nil
	}
	return l.renew(e)
}

// renew gets a result, and keeps it in place of any that was known.
func (l *lab) renew(e experiment) (run, error) {
	r, err := l.repeat(e)
	if err == nil {
		l.keep(r)
	}
	return r, err
}

// keep caches a run, unless it could not start: an install would change that.
func (l *lab) keep(r run) {
	if !r.empty() {
		l.cache.put(r, r.tree, r.suite, r.only)
	}
}

// repeat runs the tests, whatever is known.
func (l *lab) repeat(e experiment) (run, error) {
	r := run{experiment: e, At: time.Now()}
	if e.suite.Command == "" {
		r.NoRunner = "no test runner found: add the project's manifest or a test file, or give --command"
		return r, nil
	}
	dir, suite, err := l.prepare(e.tree, e.suite)
	if errors.Is(err, testreport.ErrNoRunner) {
		r.NoRunner = err.Error()
		return r, nil
	} else if err != nil {
		return r, err
	}
	l.announce("running " + e.about)
	r.Report, err = suite.Run(l.ctx, l.options(dir, suite, e.only))
	return r, err
}

// prepare checks out a tree, and completes a suite from what is there.
func (l *lab) prepare(tree string, suite testreport.Suite) (dir string, _ testreport.Suite, err error) {
	if dir, err = l.checkOut(tree); err == nil {
		suite, err = suite.Resolve(dir)
	}
	return dir, suite, err
}

func (l *lab) options(dir string, suite testreport.Suite, only []string) testreport.Options {
	return testreport.Options{Dir: dir, Timeout: l.rules.Proof.Timeout, Copy: true, Only: only, BuildDir: l.buildDir(suite), Env: environ(dir)}
}

// environ keeps a test that calls ralph from finding the checkout.
func environ(dir string) []string {
	return lists.Filter(workcopy.Environ(dir, os.Environ()), func(pair string) bool { return !strings.HasPrefix(pair, "RALPH_WORKSPACE_ROOT=") })
}

// detect fills in a suite's command from a tree, if it has none.
func (l *lab) detect(tree string, suite testreport.Suite) (testreport.Suite, error) {
	if suite.Command != "" || l.cache.get(&suite.Command, tree, "command") {
		return suite, nil
	}
	// A copy has no more than the checkout, so a project without tests is spared one.
	if tree == l.onDisk && !l.work.end.hasTests() && l.rules.Worktree.Setup == "" && testreport.Detect(l.Repo.Workspace()) == "" {
		return suite, nil
	}
	dir, err := l.checkOut(tree)
	if err != nil {
		return suite, err
	}
	// The last resorts may be for want of a runner that is about to be installed.
	if suite.Command = testreport.Detect(dir); suite.Command != "" && !strings.Contains(suite.Command, "unittest") {
		l.cache.put(suite.Command, tree, "command")
	}
	return suite, nil
}

// checkOut gives the copy a tree, and nothing that an earlier run left behind.
func (l *lab) checkOut(tree string) (dir string, err error) {
	// What a setup built, and what a submodule holds, belong to one tree.
	if l.copy != nil && l.rules.Worktree.Setup == "" && !files.Exists(l.Repo.Top+"/.gitmodules") {
		return l.copy.Workspace(), errors.Join(l.copy.Switch(tree, l.furnished), os.MkdirAll(l.copy.Workspace(), 0o777))
	}
	if err = l.closeCopy(); err != nil {
		return "", err
	}
	_ = l.Repo.Sweep() // what a killed proof left is in nobody's way
	if l.copy, err = l.maker.Throwaway(l.ctx, tree); err != nil {
		return "", err
	}
	l.furnished, err = l.copy.Untracked()
	return l.copy.Workspace(), err
}

func (l *lab) closeCopy() (err error) {
	if l.copy != nil {
		err, l.copy = l.copy.Close(), nil
	}
	return err
}

func (l *lab) close() error {
	if l.build != nil {
		l.build.release()
	}
	return l.closeCopy()
}
