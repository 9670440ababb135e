package mutate

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// A Trial runs the new tests on mutants.
type Trial struct {
	// Dir is the workspace of a throwaway copy. Its env files are deleted.
	Dir string
	// Environ is what the tests would usually get. Mutants get little of it.
	Environ, Wrapper []string
	// BuildDir is as in testreport.Options.
	BuildDir string
	Suite    testreport.Suite
	// Tests are the ids of the new tests, and Files hold them.
	Tests, Files []string
	// Most is the number of mutants to try. While none is noticed, as many again are tried.
	Most     int
	Deadline time.Time
}

// A Result counts the mutants that count: those that a new test's assertion
// noticed, and those that every test passed. Others did not compile, crashed or hung.
type Result struct {
	Noticed int
	// Emptied counts those among them that only took a result away.
	Emptied   int
	Survivors []job.Survivor
	// Trouble says why no mutant counts, if none does.
	Trouble string
	// Cut says that time ran out.
	Cut bool
}

// HasMutants reports whether any can be made.
func (c Code) HasMutants() bool { return len(c.mutants()) > 0 }

// Run tries mutants of the code, one at a time and always in the same order.
func (t Trial) Run(ctx context.Context, code Code) (Result, error) {
	home, err := os.MkdirTemp("", "ralph-home-")
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = files.RemoveTree(home) }()
	r := running{Trial: t}
	if r.Environ, err = confine(ctx, home, t.Dir, t.Environ); err != nil {
		return Result{}, err
	}
	if err := r.control(ctx); err != nil || r.Trouble != "" {
		return r.Result, err
	}
	err = r.tryAll(ctx, code.mutants())
	slices.SortStableFunc(r.Survivors, func(a, b job.Survivor) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return r.Result, err
}

type running struct {
	Trial
	Result
	// sound is the run of the code as it is, and patience how long a mutant's may take.
	sound    testreport.Report
	patience time.Duration
}

const outOfTime = "the time for mutants ran out (raise proof.mutant_seconds)"

// control finds out which tests pass here at all: one that needs a secret would seem to notice everything.
func (r *running) control(ctx context.Context) (err error) {
	start := time.Now()
	r.sound, err = r.test(ctx, time.Until(r.Deadline))
	r.patience = 2*time.Since(start) + 3*time.Second
	switch {
	case err != nil, slices.ContainsFunc(r.sound.With(testreport.Passed), r.isNew) && !r.sound.TimedOut:
	case r.sound.TimedOut:
		r.Trouble, r.Cut = outOfTime, true
	case len(r.Files) > 0: // a command that names its files cannot be narrowed
		r.Files = nil
		return r.control(ctx)
	default:
		r.Trouble = "the new tests do not pass where mutants run: offline, with no env files, secrets or HOME of yours, and under cli.wrapper if it is set " +
			"(proof.command can set variables for them)"
	}
	return err
}

func (r *running) tryAll(ctx context.Context, mutants []mutant) error {
	for tried, m := range mutants {
		counted := r.Noticed + len(r.Survivors)
		if tried >= 3*r.Most || counted >= 2*r.Most || counted >= r.Most && r.Noticed > 0 || r.Cut {
			break
		}
		if err := whileEdited(r.Dir, []edit{m.edit}, func() error { return r.try(ctx, m) }); err != nil {
			return err
		}
	}
	switch {
	case r.Noticed+len(r.Survivors) > 0:
	case r.Cut:
		r.Trouble = outOfTime
	default:
		r.Trouble = "every mutant crashed, hung or did not compile"
	}
	return nil
}

func (r *running) try(ctx context.Context, m mutant) error {
	report, err := r.test(ctx, min(r.patience, time.Until(r.Deadline)))
	r.Cut = !time.Now().Before(r.Deadline)
	switch {
	case err != nil:
	case slices.ContainsFunc(report.Tests, r.notices):
		if r.Noticed++; m.empties {
			r.Emptied++
		}
	case !report.TimedOut && !slices.ContainsFunc(r.sound.With(testreport.Passed), func(t testreport.Test) bool { return !report.HasPassed(t) }):
		r.Survivors = append(r.Survivors, m.survivor())
	}
	return err
}

func (r *running) notices(t testreport.Test) bool {
	return t.Asserted && r.isNew(t) && r.sound.HasPassed(t)
}

func (r *running) isNew(t testreport.Test) bool { return slices.Contains(r.Tests, t.ID()) }

func (r *running) test(ctx context.Context, limit time.Duration) (testreport.Report, error) {
	if limit <= 0 {
		return testreport.Report{TimedOut: true}, nil
	}
	return r.Suite.Run(ctx, testreport.Options{
		Dir: r.Dir, Copy: true, NoLint: true, Only: r.Files, Timeout: limit, Env: r.Environ, Wrapper: r.Wrapper, BuildDir: r.BuildDir,
	})
}
