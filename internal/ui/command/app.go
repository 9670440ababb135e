// Package command is the command line: it parses the words and hands them to a
// command. Each family of commands is a package below it.
package command

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/command/steer"
)

// The library has one version flag for all apps, and its -v is our --verbose.
func init() {
	cli.VersionFlag = &cli.BoolFlag{Name: "version", Aliases: []string{"V"}, Usage: "print the version", DisableDefaultText: true}
}

// Main runs the command that args name, and returns the exit status.
func Main(version string, args []string) int {
	ops.WithholdPhoneTokens()
	app := appFor(version, args)
	equip(app.Commands, append([]string{defaultCommand}, args...))
	keepInTouch(app)
	args, err := normalize(app, args)
	if err == nil {
		err = app.Run(args)
	}
	if err != nil {
		return cmdline.Complain(err)
	}
	return 0
}

// appFor spares `ralph emit`, which runs in every turn, the making of the other commands.
func appFor(version string, args []string) *cli.App {
	if len(args) > 1 && args[1] == "emit" {
		return appWith(version, steer.EmitCommand())
	}
	return NewApp(version)
}

// NewApp returns the tree of commands and flags.
func NewApp(version string) *cli.App {
	app := appWith(version, append(slices.Concat(groups()...), completeWordsCommand(), scriptCommand())...)
	app.CustomAppHelpTemplate = groupedHelp()
	addLacking(app)
	return app
}

func appWith(version string, commands ...*cli.Command) *cli.App {
	return &cli.App{
		Name:                      "ralph",
		Usage:                     "keep coding agents working on a spec until it is proved done",
		Description:               cmdline.Examples("ralph demo", "ralph init", "ralph run -H hats/greenfield.yml -P requirements.md"),
		Version:                   version,
		Flags:                     cmdline.GlobalFlags(false),
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
		Commands:                  commands,
	}
}
