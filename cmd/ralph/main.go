// Command ralph drives coding-agent CLIs, turn after turn, until a spec is proved done.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
)

func main() {
	app := newApp()
	equip(app.Commands, append([]string{defaultCommand}, os.Args...))
	args, err := normalize(app, os.Args)
	if err == nil {
		err = app.Run(args)
	}
	if err != nil {
		os.Exit(complain(err))
	}
}

// exitStatus ends the program with a status, when all has been said already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// complain is the one place where an error becomes a message and a status.
func complain(err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	notify(err.Error())
	return 1
}

func newApp() *cli.App {
	cli.VersionFlag = &cli.BoolFlag{Name: "version", Aliases: []string{"V"}, Usage: "print the version", DisableDefaultText: true}
	app := &cli.App{
		Name:                      "ralph",
		Usage:                     "keep coding agents working on a spec until it is proved done",
		Description:               examples("ralph demo", "ralph init", "ralph run -H hats/greenfield.yml -P requirements.md"),
		Version:                   version(),
		Flags:                     globalFlags(false),
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
		Commands: []*cli.Command{
			runCommand(),
			demoCommand(),
			initCommand(),
			planCommand(),
			preflightCommand(),
			workflowsCommand(),
			doctorCommand(),
			hatsCommand(),
			testCommand(),
			statusCommand(),
			logsCommand(),
			reportCommand(),
			rewindCommand(),
			cleanCommand(),
			eventsCommand(),
			loopsCommand(),
			answerCommand(),
			retryCommand(),
			tuiCommand(),
			stopCommand(),
			pauseCommand(),
			resumeCommand(),
			hooksCommand(),
			completionsCommand(),
			completeWordsCommand(),
			emitCommand(),
			waveCommand(),
			schemaCommand(),
			toolsCommand(),
			scriptCommand(),
		},
	}
	addLacking(app)
	return app
}
