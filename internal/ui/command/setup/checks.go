package setup

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/tools/testreport"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// checks are a project's own ways to test and lint.
type checks struct {
	tests testreport.Suite
	// readable says that the proof can read the tests' results.
	readable bool
	// named says that it can only if it is told the runner.
	named bool
	lint  string
	// lintPasses is false until it has been seen to.
	lintPasses bool
	// tried holds a line or more on each try.
	tried []string
}

func findChecks() *checks {
	tests, err := testreport.Suite{}.Resolve(".")
	return &checks{tests: tests, readable: err == nil, lint: testreport.DetectLint(".")}
}

// try runs each once, for at most limit.
func (c *checks) try(ctx context.Context, limit time.Duration) {
	if c.readable {
		c.attempt(c.tests.Command, limit, func() outcome { return trySuite(ctx, c.tests, limit) })
	} else if c.tests.Command != "" {
		c.attempt(c.tests.Command, limit, func() outcome { return c.tryUnread(ctx, limit) })
	}
	if c.lint != "" && ctx.Err() == nil {
		c.lintPasses = c.attempt(c.lint, limit, func() outcome { return tryCommand(ctx, c.lint, limit) })
	}
}

// tryUnread keeps a guess at the runner if its results come through.
func (c *checks) tryUnread(ctx context.Context, limit time.Duration) outcome {
	guess := testreport.Suite{Command: c.tests.Command, Runner: testreport.LikelyRunner(".")}
	if guess.Runner != "" {
		o := trySuite(ctx, guess, limit)
		if o.read {
			c.tests, c.readable, c.named = guess, true, true
		}
		if o.read || o.timedOut {
			return o
		}
	}
	return tryCommand(ctx, c.tests.Command, limit)
}

// An outcome is how a try went.
type outcome struct {
	passed, timedOut bool
	// read says that there were results of single tests.
	read            bool
	summary, output string
}

func (c *checks) attempt(command string, limit time.Duration, try func() outcome) (passed bool) {
	cmdline.Notify("trying `" + command + "`")
	began := time.Now()
	o := try()
	if o.timedOut {
		o.summary = "it did not end in " + limit.String() + ", and was stopped; if it is only slow, that does no harm"
	} else {
		o.summary += ", in " + phrase.Duration(time.Since(began))
	}
	c.tried = append(c.tried, "Tried `"+command+"`: "+o.summary+".")
	if !o.passed {
		c.tried = append(c.tried, lastWords(o.output)...)
	}
	return o.passed
}

// noise matches an empty line, and a frame of the stack that Node and the JVM print after the cause.
var noise = lazy.Compile(`^\s*$|^\s+at \S`)

// lastWords returns the end of an output, indented.
func lastWords(output string) (lines []string) {
	const shown = 10
	for line := range strings.SplitSeq(plain.Text(output), "\n") {
		if !noise().MatchString(line) {
			lines = append(lines, "    "+line)
		}
	}
	return lists.Last(lines, shown)
}

func trySuite(ctx context.Context, suite testreport.Suite, limit time.Duration) outcome {
	report, err := suite.Run(ctx, testreport.Options{Dir: ".", Timeout: limit})
	o := outcome{timedOut: report.TimedOut, read: len(report.Tests) > 0, summary: report.Counts(), output: report.Output}
	switch {
	case err != nil:
		o.summary = err.Error()
	case proc.NotStarted(report.Exit):
		o.summary = "it could not start (install what it needs, or set proof.command)"
	case report.Trouble() != "":
		o.summary = report.Trouble()
	default:
		o.passed = report.Exit == 0
	}
	return o
}

func tryCommand(ctx context.Context, command string, limit time.Duration) outcome {
	result := proc.Run(ctx, proc.Spec{Argv: proc.Shell(command), MergeStderr: true, Timeout: limit})
	o := outcome{passed: result.OK(), timedOut: result.Stopped == proc.TimedOut, summary: "it passed", output: result.Tail}
	if status := result.ShellStatus(); proc.NotStarted(status) {
		o.summary = "it could not start"
	} else if !o.passed {
		o.summary = fmt.Sprintf("it failed with status %d", status)
	}
	return o
}

// proof returns the first lines of that key.
func (c *checks) proof() string {
	if c.named {
		return "proof:\n  runner: " + c.tests.Runner + "\n"
	}
	return "# proof:\n"
}

// gates returns them as YAML. A linter that fails already would refuse every run.
func (c *checks) gates() string {
	gate := func(mark, name, command string) string {
		return "    " + mark + "- name: " + name + "\n    " + mark + "  command: " + command + "\n"
	}
	text := gate("", "proof", "ralph prove")
	if c.tests.Command != "" && !c.readable {
		text += gate("", "tests", strconv.Quote(c.tests.Command))
	}
	if c.lintPasses {
		text += gate("", "lint", strconv.Quote(c.lint))
	} else if c.lint != "" {
		text += gate("# ", "lint", strconv.Quote(c.lint))
	}
	return text
}

func (c *checks) describe() string {
	lines := append(slices.Clone(c.tried), c.describeTests())
	if c.lintPasses {
		lines = append(lines, "`"+c.lint+"` must pass too.")
	} else if c.lint != "" {
		lines = append(lines, "`"+c.lint+"` is a gate that is commented out in "+initialConfig+": turn it on once it passes.")
	}
	return strings.Join(lines, "\n")
}

func (c *checks) describeTests() string {
	switch command := c.tests.Command; {
	case c.readable:
		return "A run completes only if `ralph prove` holds. It runs your tests with `" + command + "`."
	case command != "":
		return "A run completes only if `" + command + "` passes. ralph cannot read its results, so work stays unverified until " +
			initialConfig + " has proof.runner or proof.junit."
	}
	return "No test command was found. Work stays unverified until there are tests, or " + initialConfig + " has proof.command."
}
