package testreport

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/plain"
)

const (
	maxReport = 256 << 20
	tailBytes = 8 << 10
)

// Options says where a suite runs, and for how long.
type Options struct {
	Dir string
	// Timeout of 0 is no limit.
	Timeout time.Duration
	// Copy marks Dir as a scratch copy, which must borrow no code and no build
	// from the original.
	Copy bool
	// Only, in a copy, asks for the tests of these files. Others may run too.
	Only []string
	// NoLint leaves out Node's linters, which would refuse a probe or a mutant.
	NoLint bool
	// BuildDir keeps what is compiled from one run in a copy to the next.
	BuildDir string
	// Env is nil for this process's. Wrapper goes before the shell's argv.
	Env, Wrapper []string
}

// A testRun is one run of a suite. Reports and caches go to its scratch folder.
type testRun struct {
	Options
	command, junit  string
	env             []string
	scratch, output string
	exit            int
	staleReports    map[string]time.Time
	// forgiving says that the runner was told to exit 0 though a test fails.
	forgiving bool
	// litter lists files that the run may leave in the tree.
	litter []string
	// hidden lists test files to put back.
	hidden []string
}

// Run runs a resolved suite. Tests that fail are in the report, not an error.
func (s Suite) Run(ctx context.Context, options Options) (report Report, err error) {
	tool, err := s.tool()
	if err != nil {
		return report, err
	}
	t, err := newTestRun(s, options)
	if err != nil {
		return report, err
	}
	defer t.cleanUp()
	if err := errors.Join(tool.prepare(t), t.skipLinters()); err != nil {
		return report, err
	}
	if t.Copy && len(t.Only) > 0 {
		if err := tool.narrow(t); err != nil {
			return report, err
		}
	}
	if t.exit, report.TimedOut, err = t.execute(ctx); err != nil {
		return report, err
	}
	switch report.Results, err = tool.read(t); {
	case err == nil, report.TimedOut:
	case t.Copy && t.exit != 0:
		// A runner that crashed leaves half a report. That is a result of the code under trial.
		report.Results, t.output = Results{Broken: []string{Everything}}, t.output+"\n"+err.Error()
	default:
		return report, err
	}
	report.tidy()
	report.Exit, report.Output = t.exit, tail(t.output)
	if t.forgiving && t.exit == 0 && len(report.With(Failed))+len(report.Broken) > 0 {
		report.Exit = 1
	}
	return report, nil
}

func newTestRun(s Suite, options Options) (*testRun, error) {
	// Runners print real paths, so names are made relative to the real folder.
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		options.Dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	t := &testRun{Options: options, command: strings.TrimSpace(s.Command), junit: s.JUnit}
	if t.Env == nil {
		t.Env = os.Environ()
	}
	// Agents write the tests, and must not be shown the way to the ledger.
	t.env = slices.DeleteFunc(slices.Clone(t.Env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == job.ContextVar || name == job.GateVar
	})
	t.setenv("PWD", t.Dir)
	t.setenv("NO_COLOR", "1")
	t.scratch, err = os.MkdirTemp("", "ralph-tests-")
	return t, err
}

func (t *testRun) execute(ctx context.Context) (exit int, timedOut bool, err error) {
	// The stored log is capped, so a test that prints for ever fills nothing up.
	log := filepath.Join(t.scratch, "output")
	result := proc.Run(ctx, proc.Spec{
		Argv: slices.Concat(t.Wrapper, proc.Shell(t.command)), Dir: t.Dir, Env: t.env,
		StdoutLog: log, MergeStderr: true, Timeout: t.Timeout,
	})
	if err := errors.Join(result.StartErr, result.LogErr, context.Cause(ctx)); err != nil {
		return 0, false, fmt.Errorf("running the tests: %w", err)
	}
	raw, err := os.ReadFile(log)
	t.output = string(raw)
	return result.ExitCode, result.Stopped == proc.TimedOut, err
}

func (t *testRun) cleanUp() {
	for _, file := range t.hidden {
		_ = os.Rename(hiddenName(file), file)
	}
	for _, path := range append(t.litter, t.scratch) {
		_ = os.RemoveAll(path)
	}
}

func (t *testRun) setenv(name, value string) { t.env = append(t.env, name+"="+value) }

func (t *testRun) getenv(name string) string { return proc.Getenv(t.env, name) }

// insert puts flags after each call of the runner, and reports whether it found one.
func (t *testRun) insert(call func() *regexp.Regexp, flags string) bool {
	t.command = call().ReplaceAllString(t.command, "${0} "+flags)
	return call().MatchString(t.command)
}

// leaveNo removes a file after the run, unless it is there already.
func (t *testRun) leaveNo(name string) {
	path := filepath.Join(t.Dir, name)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		t.litter = append(t.litter, path)
	}
}

func (t *testRun) reportPath() string { return filepath.Join(t.scratch, "report") }

// report returns what the runner wrote to reportPath, if it got that far.
func (t *testRun) report() string {
	text, _ := files.Read(t.reportPath(), maxReport)
	return text
}

// readReports takes in every file whose name begins with reportPath: a command
// may start its runner many times.
func (t *testRun) readReports(parse func(text string) (Results, error)) (results Results, _ error) {
	for _, name := range project(t.scratch).glob(filepath.Base(t.reportPath()) + "*") {
		text, err := files.Read(filepath.Join(t.scratch, name), maxReport)
		if err != nil {
			return results, err
		}
		more, err := parse(text)
		if err != nil {
			return results, err
		}
		results.add(more)
	}
	return results, nil
}

// brokenIf is for a runner whose report says nothing of code that did not compile or load.
func (t *testRun) brokenIf(said func() *regexp.Regexp, results Results) Results {
	if (t.exit != 0 || t.forgiving) && said().MatchString(plain.Text(t.output)) {
		results.Broken = append(results.Broken, Everything)
	}
	return results
}

// unstartedIf is [testRun.brokenIf] for words that a failing test prints too.
func (t *testRun) unstartedIf(said func() *regexp.Regexp, results Results) Results {
	if !results.NothingRan() {
		return results
	}
	return t.brokenIf(said, results)
}

func (t *testRun) relative(path string) string {
	return strings.TrimPrefix(strings.TrimPrefix(path, "file://"), t.Dir+"/")
}

func tail(output string) string {
	if len(output) > tailBytes {
		output = output[len(output)-tailBytes:]
		output = "…\n" + output[strings.IndexByte(output[:tailBytes/2], '\n')+1:]
	}
	return strings.TrimSpace(plain.Text(strings.ToValidUTF8(output, "")))
}
