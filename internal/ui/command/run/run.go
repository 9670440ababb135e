// Package run holds the commands that start, continue and watch a run.
package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/engine/detach"
	"github.com/ralph/ralph/internal/engine/hooks"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

func Command() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "work on a prompt until it is done, or continue a run",
		ArgsUsage: "[-- BACKEND ARGS…]",
		Description: cmdline.Examples(
			"ralph run -H hats/greenfield.yml -P requirements.md",
			`ralph run -p "Fix the flaky test" -b codex --max-iterations 5`,
			"ralph run --continue --grant editor=1"),
		Flags: cmdline.WorkflowFlags(
			&cli.StringFlag{Name: "prompt", Aliases: []string{"p"}, Usage: "work on this `TEXT`"},
			&cli.StringFlag{Name: "prompt-file", Aliases: []string{"P"}, Usage: "work on the text of `FILE`"},
			cmdline.BackendFlag("use the agent CLI `NAME` for hats that name none"),
			&cli.StringFlag{Name: "max-iterations", Usage: "start at most `N` agent turns in the whole run"},
			&cli.StringFlag{Name: "max-runtime", Usage: "start no turn after `SECONDS` of work"},
			&cli.StringFlag{Name: "max-cost", Usage: "start no turn once `DOLLARS` are spent"},
			&cli.StringFlag{Name: "completion-promise", Usage: "complete on `TOPIC`"},
			&cli.StringFlag{Name: "idle-timeout", Usage: "end a turn that is silent for `SECONDS`"},
			cmdline.Toggle("dry-run", "show the hats, the settings and the first prompt, and start nothing"),
			cmdline.Toggle("continue", "resume the last run"),
			&cli.StringFlag{Name: "loop-id", Usage: "with --continue, resume the run `ID`"},
			&cli.StringSliceFlag{Name: "grant", Usage: "with --continue, give a hat more activations, as `HAT=N`"},
			cmdline.Toggle("auto", "take each question's automatic answer"),
			cmdline.Toggle("wait", "stay until a question is answered, and do not exit 4"),
			cmdline.Toggle("step", "take one activation, then exit 2"),
			cmdline.Toggle("quiet", "print a line a turn, and the ending", "q"),
			cmdline.Toggle("no-tui", "print plain lines, even on a terminal", "autonomous", "a"),
			cmdline.Toggle("background", "return once the run is under way, and leave it running"),
			cmdline.Toggle("exclusive", "wait for a busy checkout to be free, and make no worktree"),
			cmdline.Toggle("no-auto-merge", "leave a worktree's branch unmerged, in spite of features.auto_merge"),
			&cli.BoolFlag{Name: "legacy-tui", Hidden: true}, // there is only the one
			cmdline.Toggle("skip-preflight", "skip the checks that features.preflight turns on"),
		),
		Action: runAction,
	}
}

func runAction(c *cli.Context) error {
	if err := checkRunFlags(c); err != nil {
		return err
	}
	if detach.Self() == nil && !c.Bool("background") && wantsTUI(c) {
		return runWatched(c)
	}
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	if detach.Self() == nil && c.Bool("background") {
		return runInBackground(ctx, c)
	}
	run := startRun
	if c.Bool("continue") {
		run = continueRun
	}
	ending, err := run(ctx, c)
	switch {
	case err != nil && ctx.Err() != nil:
		return cmdline.ExitInterrupted
	case err != nil || ending.Reason == "":
		return err
	}
	return cmdline.ExitStatus(ending.Reason.ExitCode())
}

func checkRunFlags(c *cli.Context) error {
	for _, pair := range [][2]string{{"prompt", "prompt-file"}, {"quiet", "verbose"}, {"continue", "dry-run"}, {"background", "dry-run"}} {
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
	if c.IsSet("prompt-file") && c.String("prompt-file") == "" {
		return errors.New("-P needs the name of a file")
	}
	if c.Args().Present() && !slices.Contains(os.Args, "--") {
		return fmt.Errorf("unexpected argument %q: name a prompt file with -P, and put arguments for the agent after --", c.Args().First())
	}
	return nil
}

func startRun(ctx context.Context, c *cli.Context) (ending eventloop.Ending, _ error) {
	w, workflow, started, err := prepareRun(c)
	if err != nil {
		return eventloop.Ending{}, err
	}
	if c.Bool("dry-run") {
		return eventloop.Ending{}, dryRun(c, w, workflow, started)
	}
	if err := vet(c, w, workflow); err != nil {
		return eventloop.Ending{}, err
	}
	w, lock, err := takeTree(ctx, c, w, workflow, started.Run)
	if err != nil {
		return eventloop.Ending{}, err
	}
	defer func() { leaveTree(ctx, c, w, lock, ending) }()
	setup := journal.Setup{Sources: &workflow.Sources, Flags: sessionFlags(c, journal.Flags{}), Version: c.App.Version}
	s, err := session.Create(w, lock, w.RunName(), workflow, newConsole(c, setup.Flags))
	if err != nil {
		return eventloop.Ending{}, err
	}
	defer s.Close()
	return s.Start(ctx, started, setup, attend(s, setup.Flags))
}

func prepareRun(c *cli.Context) (w *workspace.Workspace, workflow *hats.Workflow, started eventloop.Started, err error) {
	if w, err = workspace.Open("."); err != nil {
		return nil, nil, started, err
	}
	request := cmdline.ConfigRequest(c)
	request.Args = c.Args().Slice()
	if workflow, err = config.Load(request); err != nil {
		return nil, nil, started, err
	}
	started.Run, err = session.Objective(w, workflow, c.String("prompt"), c.String("prompt-file"))
	if err != nil && c.Bool("dry-run") && !c.IsSet("prompt") && !c.IsSet("prompt-file") {
		cmdline.Warn("a real run would be refused: " + err.Error())
		started.Run.Prompt, err = "(the prompt)", nil
	}
	started.Run.Auto, started.Session = c.Bool("auto"), newSession(c)
	started.Confirm = hooks.Confirms(workflow)
	return w, workflow, started, err
}

func newSession(c *cli.Context) eventloop.Session {
	return eventloop.Session{Installed: backend.Installed(), Step: c.Bool("step")}
}

// sessionFlags lays the flags that were given over those that a run has frozen.
func sessionFlags(c *cli.Context, flags journal.Flags) journal.Flags {
	if c.IsSet("wait") {
		flags.Wait = c.Bool("wait")
	}
	_, quiet := os.LookupEnv("RALPH_QUIET")
	_, verbose := os.LookupEnv("RALPH_VERBOSE")
	if c.IsSet("quiet") || c.IsSet("verbose") {
		flags.Quiet, flags.Verbose = c.Bool("quiet"), c.Bool("verbose")
	} else if quiet || verbose {
		flags.Quiet, flags.Verbose = quiet, !quiet
	}
	return flags
}

func newConsole(c *cli.Context, flags journal.Flags) *console.Console {
	return &console.Console{Out: runOutput(c), Quiet: flags.Quiet, Verbose: flags.Verbose}
}
