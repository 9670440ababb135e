package setup

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/agent/prompt"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// PlanCommand is `ralph plan`.
func PlanCommand() *cli.Command {
	return &cli.Command{
		Name:        "plan",
		Usage:       "draft requirements.md by talking with an agent",
		ArgsUsage:   "[IDEA] [-- COMMAND ARGS…]",
		Description: cmdline.Examples(`ralph plan "a CLI that sorts photos by date"`, "ralph plan -b codex", "ralph plan -- my-agent --chat"),
		Flags: cmdline.WorkflowFlags(
			cmdline.BackendFlag("talk with the agent CLI `NAME`"),
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Value: ops.Requirements, Usage: "have it write `FILE`"},
		),
		Action: draftRequirements,
	}
}

func draftRequirements(c *cli.Context) error {
	idea, command := splitAtDashes(c.Args().Slice())
	agent, err := cmdline.Caller(c).Interviewer(cmdline.Config(c), command, cmdline.Notify)
	if err != nil {
		return err
	}
	file := c.String("output")
	argv, err := agent.Chat(prompt.Interview(file, strings.Join(idea, " ")))
	if err != nil {
		return err
	}
	before, _ := os.ReadFile(file)
	err = converse(c.Context, argv, agent.Environ())
	if after, _ := os.ReadFile(file); !bytes.Equal(before, after) {
		return cmdline.PrintPlain(c, fmt.Sprintf("Wrote %s.\nNext: read it, then ralph run -H %s -P %[1]s\n", file, initialHats))
	}
	if err != nil {
		return fmt.Errorf("%s was not written, and %s ended with %w", file, agent.Name, err)
	}
	return cmdline.PrintPlain(c, file+" was not written.\n")
}

// splitAtDashes parts the operands where the command line had --.
func splitAtDashes(operands []string) (before, after []string) {
	at := slices.Index(os.Args, "--")
	if at < 0 {
		return operands, nil
	}
	after = os.Args[at+1:]
	return operands[:len(operands)-len(after)], after
}

// converse hands the terminal to a program. Ctrl-C is then the program's to heed.
func converse(ctx context.Context, argv, env []string) error {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGQUIT)
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = env, os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd.Run()
}
