// Package copycheck finds out, before an agent is paid to work in a copy of the
// project, whether the project's checks can pass there at all.
package copycheck

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/gates"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// A Trial compares a fresh copy with the checkout, by the workflow's gates, or
// with none by the project's tests.
type Trial struct {
	Maker workcopy.Maker
	// Globs are those of the uncommitted files that the real copy will get.
	Globs []string
	Gates []hats.Gate
	Env   *jobenv.Env
	Job   eventloop.Job
	// Busy says that others are at work in the checkout. A copy that has all of
	// its ignored files then stands in for it.
	Busy bool

	head    string
	standIn *git.Scratch
}

// Run returns a *Mismatch if a check passes in the checkout and fails in a copy.
// What fails in both is left to the run, whose work may be to mend it.
func (t *Trial) Run(ctx context.Context) (err error) {
	checks := t.checks()
	if len(checks) == 0 {
		return nil
	}
	if t.Busy {
		// With nothing left out, the stand-in would be the same as the copy.
		if left, err := t.Maker.LeftOut(t.Globs); err != nil || len(left) == 0 {
			return err
		}
	}
	if t.head, err = t.Maker.From.Head(); err != nil || t.head == "" {
		return err
	}
	fresh, err := t.Maker.Throwaway(ctx, t.head, t.Globs...)
	if err != nil {
		return fmt.Errorf("cannot make a copy of the project: %w", err)
	}
	defer func() {
		err = errors.Join(err, fresh.Close())
		if t.standIn != nil {
			err = errors.Join(err, t.standIn.Close())
		}
	}()
	for _, c := range checks {
		if err := t.compare(ctx, c, fresh.Workspace()); err != nil {
			return err
		}
	}
	return nil
}

// compare runs nothing in the checkout unless the copy has failed.
func (t *Trial) compare(ctx context.Context, run check, fresh string) error {
	inCopy, err := run(ctx, fresh)
	if err != nil || inCopy.failure == "" {
		return err
	}
	dir, err := t.checkout(ctx)
	if err != nil {
		return err
	}
	inCheckout, err := run(ctx, dir)
	if err != nil || inCopy.worseThan(inCheckout) == "" {
		return err
	}
	// A flaky test must not stop a run.
	if inCopy, err = run(ctx, fresh); err != nil || inCopy.worseThan(inCheckout) == "" {
		return err
	}
	return t.mismatch(inCopy.worseThan(inCheckout))
}

func (t *Trial) checkout(ctx context.Context) (dir string, err error) {
	if !t.Busy {
		return t.Maker.From.Workspace(), nil
	}
	if t.standIn == nil {
		full := t.Maker
		full.AllIgnored = true
		if t.standIn, err = full.Throwaway(ctx, t.head, t.Globs...); err != nil {
			return "", err
		}
	}
	return t.standIn.Workspace(), nil
}

type check func(ctx context.Context, dir string) (outcome, error)

// An outcome is how a check went in one place.
type outcome struct {
	// failure is "" if it passed.
	failure string
	// tests are there if its runner's report can be read.
	tests testreport.Results
}

// worseThan says what fails here and passes there, or returns "".
func (here outcome) worseThan(there outcome) string {
	if here.failure == "" || there.failure == "" {
		return here.failure
	}
	var lost []string
	for _, test := range there.tests.With(testreport.Passed) {
		if len(here.tests.Tests) == 0 || here.tests.IsBroken(test.Group) || here.tests.Find(test.ID()).Status == testreport.Failed {
			lost = append(lost, test.ID())
		}
	}
	if len(lost) == 0 {
		return ""
	}
	return phrase.Paths(lost) + " did not pass, and " + here.failure
}

// testTimeout bounds the wait for tests that nobody asked to have run.
const testTimeout = 5 * time.Minute

func (t *Trial) checks() (all []check) {
	if !t.Maker.Settings.Check {
		return nil
	}
	for _, gate := range t.Gates {
		// The proof works in copies wherever it is started, so its tests are tried in its place.
		if !strings.Contains(gate.Command, "ralph prove") {
			all = append(all, t.gate(gate))
		}
	}
	if len(all) > 0 && len(all) == len(t.Gates) {
		return all
	}
	switch suite, err := (testreport.Suite{}).Resolve(t.Maker.From.Workspace()); {
	case err == nil:
		return append(all, t.suite(suite))
	case suite.Command != "":
		return append(all, t.gate(hats.Gate{Name: "tests", Command: suite.Command, Timeout: testTimeout}))
	}
	return all
}

func (t *Trial) gate(gate hats.Gate) check {
	return func(ctx context.Context, dir string) (outcome, error) {
		site := gates.Against(t.Env, dir, t.head)
		site.Job = t.Job
		verdict, err := site.Run(ctx, []hats.Gate{gate})
		return outcome{failure: verdict.Failure}, errors.Join(err, ctx.Err())
	}
}

// suite compares test by test, so that one which already fails hides no other.
func (t *Trial) suite(suite testreport.Suite) check {
	return func(ctx context.Context, dir string) (outcome, error) {
		report, err := suite.Run(ctx, testreport.Options{Dir: dir, Timeout: testTimeout, Env: t.Env.Variables(t.Job, dir)})
		// Tests that are slow, or that cannot be read, show nothing about the copy.
		if err != nil || report.TimedOut || report.Exit == 0 {
			return outcome{}, ctx.Err()
		}
		return outcome{fmt.Sprintf("`%s` exited %d\n%s", suite.Command, report.Exit, report.Output), report.Results}, nil
	}
}
