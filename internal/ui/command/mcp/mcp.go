// Package mcp holds `ralph mcp`.
package mcp

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
	"golang.org/x/sys/unix"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/mcp"
)

// Command is `ralph mcp`.
func Command() *cli.Command {
	examples := cmdline.Examples("claude mcp add ralph -- ralph mcp serve", "ralph mcp serve --workspace-root ~/src/shop")
	return &cli.Command{
		Name:        "mcp",
		Usage:       "let your own agent hand work to ralph, by the Model Context Protocol",
		Description: examples,
		Subcommands: []*cli.Command{{
			Name:            "serve",
			Usage:           "serve one client on standard input and output",
			Description:     examples,
			HideHelpCommand: true,
			Flags:           []cli.Flag{&cli.StringFlag{Name: "workspace-root", Usage: "serve the project in `DIR`, not the current folder's"}},
			Before:          cmdline.CheckOperandCount,
			Action:          serveAction,
		}},
	}
}

func serveAction(c *cli.Context) error {
	if c.IsSet("config") || c.IsSet("hats") {
		return errors.New("the server takes no -c or -H, since each call has its own; RALPH_CONFIG names the settings for all")
	}
	if c.IsSet("workspace-root") {
		if err := enter(c.String("workspace-root")); err != nil {
			return fmt.Errorf("--workspace-root must name the project's folder: %w", err)
		}
	}
	if cmdline.IsTerminal(os.Stdin) {
		cmdline.Notify("this waits for an MCP client; `ralph mcp --help` shows how to give it to one, and Ctrl-C ends it")
	}
	in, out, err := takeStreams()
	if err != nil {
		return err
	}
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	defer cmdline.Caller(c).KeepInTouch(ctx, cmdline.Warn)()
	return mcp.Serve(ctx, cmdline.Caller(c), in, out)
}

// enter makes a folder the project of this process, and of the commands that it runs.
func enter(dir string) error {
	if err := os.Chdir(dir); err != nil {
		return err
	}
	dir, err := os.Getwd()
	return errors.Join(err, os.Setenv("PWD", dir), os.Setenv(workspace.RootVar, dir))
}

// takeStreams keeps standard input and output for the protocol alone. From then
// on, anything else here or in a child reads nothing, and prints to standard error.
func takeStreams() (in, out *os.File, _ error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	defer null.Close()
	if in, err = replace(unix.Stdin, null); err == nil {
		out, err = replace(unix.Stdout, os.Stderr)
	}
	return in, out, err
}

// replace returns what a descriptor was, as a file that no child inherits.
func replace(fd int, with *os.File) (*os.File, error) {
	old, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(old), "the client's stream"), unix.Dup2(int(with.Fd()), fd)
}
