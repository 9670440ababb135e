package command

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

const (
	noServer = "there is no API server; watch a run with `ralph tui` or `ralph web`, and read it with `ralph status --format json` or `ralph events --format json`"
	useGit   = "a run's branch is an ordinary one: use git in `ralph loops attach ID`"
)

// lacking holds ralph-orchestrator's commands and flags that ralph does not
// have, each with what to use. They are hidden, and fail with that advice.
var lacking = [][2]string{
	{"bot token", "`ralph bot onboard --token TOKEN` keeps it, or set RALPH_TELEGRAM_BOT_TOKEN"},
	{"code-task", "draft the work with `ralph plan`, and let a workflow split it"},
	{"task", "draft the work with `ralph plan`; a run's own tasks are in `ralph tools task`"},
	{"tutorial", "try `ralph demo`, and read docs/tutorial.md"},
	{"tools interact", "an agent asks with `ralph emit human.interact QUESTION`, and what it says is in `ralph logs`"},
	{"loops rebase", useGit + "; `ralph loops merge` replays it by itself"},
	{"loops publish-review", "`ralph run --pr` and `ralph queue run --pr` open a pull request; otherwise " + useGit},
	{"loops merge-button-state", "read `status` and `merge` in `ralph loops list --json`"},
	{"run --rpc", noServer},
	{"run --record-session=", "every run is recorded: see `ralph logs` and `ralph loops history`"},
	{"tui --url=", noServer},
	{"tui -u=", noServer},
	{"clean --diagnostics", "there are no diagnostics files; `ralph clean` removes old runs with their logs"},
	{"init --preset=", "run a stock workflow with `-H builtin:NAME`; `ralph init --list-presets` names them"},
	{"plan --teams", "give the agent's own flags after --, as in `ralph plan -- claude FLAGS`"},
}

func addLacking(app *cli.App) {
	root := &cli.Command{Subcommands: app.Commands}
	for _, entry := range lacking {
		words, parent := strings.Fields(entry[0]), root
		for _, word := range words[:len(words)-1] {
			parent = parent.Command(word)
		}
		refusal := fmt.Errorf("`ralph %s` is ralph-orchestrator's, and this ralph lacks it: %s", strings.TrimSuffix(entry[0], "="), entry[1])
		name := words[len(words)-1]
		if flag := strings.TrimLeft(name, "-"); flag != name {
			parent.Flags = append(parent.Flags, refusedFlag(flag, refusal))
		} else {
			parent.Subcommands = append(parent.Subcommands, &cli.Command{
				Name: name, Hidden: true, SkipFlagParsing: true, HideHelp: true, Action: func(*cli.Context) error { return refusal },
			})
		}
	}
	app.Commands = root.Subcommands
}

// refusedFlag takes a value if its name ends in =.
func refusedFlag(name string, refusal error) cli.Flag {
	if name, valued := strings.CutSuffix(name, "="); valued {
		return &cli.StringFlag{Name: name, Hidden: true, Action: func(*cli.Context, string) error { return refusal }}
	}
	return &cli.BoolFlag{Name: name, Hidden: true, Action: func(*cli.Context, bool) error { return refusal }}
}
