package run

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// requestOf turns the flags into a request.
func requestOf(c *cli.Context) (r ops.Request, err error) {
	if err := checkRunFlags(c); err != nil {
		return r, err
	}
	r = ops.Request{
		Config: cmdline.Config(c), Prompt: c.String("prompt"), PromptFile: c.String("prompt-file"), Branch: c.String("branch"),
		Auto: ifGiven(c, "auto"), Wait: ifGiven(c, "wait"), Output: outputOf(c),
		PR: c.Bool("pr"), Step: c.Bool("step"), Exclusive: c.Bool("exclusive"), SkipPreflight: c.Bool("skip-preflight"),
	}
	r.BackendArgs = c.Args().Slice()
	if r.Night, err = cmdline.Night(c); err != nil {
		return r, err
	}
	if c.Bool("continue") {
		r.Continue = &ops.Continuation{Run: c.String("loop-id")}
		r.Continue.Grants, err = parseGrants(c.StringSlice("grant"))
	} else if c.IsSet("reopen") {
		r.Continue, r.Prompt = &ops.Continuation{Run: c.String("reopen"), Reopen: r.Prompt}, ""
	}
	return r, err
}

func ifGiven(c *cli.Context, flag string) *bool {
	if !c.IsSet(flag) {
		return nil
	}
	return new(c.Bool(flag))
}

// outputOf lets the flags beat the environment.
func outputOf(c *cli.Context) ops.Output {
	_, quiet := os.LookupEnv("RALPH_QUIET")
	_, verbose := os.LookupEnv("RALPH_VERBOSE")
	given := c.IsSet("quiet") || c.IsSet("verbose")
	if given {
		quiet, verbose = c.Bool("quiet"), c.Bool("verbose")
	}
	switch {
	case quiet:
		return ops.Quiet
	case verbose:
		return ops.Verbose
	case given:
		return ops.Normal
	}
	return ""
}

func parseGrants(assignments []string) (map[string]int, error) {
	grants := map[string]int{}
	for _, assignment := range assignments {
		hat, count, _ := strings.Cut(assignment, "=")
		n, err := strconv.ParseInt(count, 10, 32)
		if err != nil || n < 1 {
			return nil, fmt.Errorf("--grant takes HAT=N with N from 1 up, not %q", assignment)
		}
		grants[hat] += int(n)
	}
	return grants, nil
}

func checkRunFlags(c *cli.Context) error {
	for _, pair := range [][2]string{
		{"prompt", "prompt-file"}, {"quiet", "verbose"}, {"continue", "dry-run"}, {"background", "dry-run"},
		{"reopen", "continue"}, {"reopen", "dry-run"},
	} {
		if c.IsSet(pair[0]) && c.IsSet(pair[1]) {
			return fmt.Errorf("give --%s or --%s, not both", pair[0], pair[1])
		}
	}
	for _, flag := range []string{"grant", "loop-id"} {
		if c.IsSet(flag) && !c.Bool("continue") {
			return fmt.Errorf("--%s goes with --continue", flag)
		}
	}
	if c.IsSet("prompt") && c.String("prompt") == "" {
		return errors.New("the prompt is empty; say with -p what is to be done")
	}
	if c.IsSet("reopen") && strings.TrimSpace(c.String("prompt")) == "" {
		return errors.New(`--reopen needs the change as text: ralph run --reopen ID -p "what to change"`)
	}
	if cmdline.WantsJSON(c) && !c.Bool("background") {
		return errors.New("--format json goes with --background; for a run that has begun, use `ralph status --format json`")
	}
	if c.IsSet("branch") && c.String("branch") == "" {
		return errors.New("--branch needs the name of a branch")
	}
	if c.IsSet("prompt-file") && c.String("prompt-file") == "" {
		return errors.New("-P needs the name of a file")
	}
	if c.Args().Present() && !hasBackendArgs() {
		return fmt.Errorf("unexpected argument %q: name a prompt file with -P, and put arguments for the agent after --", c.Args().First())
	}
	return nil
}

// hasBackendArgs reports that the operands follow --, which the parser does not tell.
func hasBackendArgs() bool { return slices.Contains(os.Args, "--") }
