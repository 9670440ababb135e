package tools

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// projectTool makes `ralph tools PATH`, a command that works on a project's
// files from any folder in it.
func projectTool(path, operands, usage, example string, action func(c *cli.Context, root string) error, flags ...cli.Flag) *cli.Command {
	_, name, _ := strings.Cut(path, " ")
	return &cli.Command{
		Name:            name,
		Usage:           usage,
		ArgsUsage:       operands,
		HideHelpCommand: true,
		Description:     cmdline.Examples(strings.TrimSpace("ralph tools " + path + " " + example)),
		Flags:           append(flags, &cli.StringFlag{Name: "root", Usage: "the project's `FOLDER` (default: found from here)"}),
		Before:          cmdline.CheckOperandCount,
		Action: func(c *cli.Context) error {
			caller := cmdline.Caller(c)
			root := cmp.Or(c.String("root"), caller.Root, workspace.FindRoot(".", caller.Home))
			if info, err := os.Stat(root); err != nil || !info.IsDir() {
				return fmt.Errorf("the project root %s is not a folder: check --root and RALPH_WORKSPACE_ROOT", root)
			}
			if err := action(c, root); err != nil {
				return err
			}
			hideAgentFiles(root)
			return nil
		},
	}
}

// hideAgentFiles keeps what a tool wrote by hand out of `git status`, as a run does when it starts.
func hideAgentFiles(root string) {
	if _, err := os.Stat(filepath.Join(root, workspace.AgentDir)); err != nil || os.Getenv("RALPH_HAT") != "" {
		return
	}
	if w, err := workspace.Open(root); err == nil {
		_ = w.HideRuntimeFiles() // the tool's work is done, even where .git is read-only
	}
}
