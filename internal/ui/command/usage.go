package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// equip gives the global flags and the same usage errors to each command that
// the words name. Equipping all would take a sixth of the time of an emit.
func equip(commands []*cli.Command, words []string) {
	for _, command := range commands {
		if !slices.ContainsFunc(words, command.HasName) {
			continue
		}
		command.OnUsageError = usageError
		for _, global := range cmdline.GlobalFlags(true) {
			if !slices.ContainsFunc(global.Names(), func(name string) bool { return lookupFlag(command, "-"+name) != nil }) {
				command.Flags = append(command.Flags, global)
			}
		}
		equip(command.Subcommands, words)
	}
}

// usageError answers a bad flag with the nearest good one, not a page of help.
func usageError(c *cli.Context, err error, _ bool) error {
	given, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return fmt.Errorf("%w; see `%s --help`", err, c.Command.HelpName)
	}
	var names []string
	for _, flag := range c.Command.Flags {
		names = append(names, "--"+flag.Names()[0])
	}
	if nearest := phrase.Nearest("--"+given, names); nearest != "" && len(given) > 1 {
		return fmt.Errorf("`%s` has no flag --%s: did you mean %s?", c.Command.HelpName, given, nearest)
	}
	return fmt.Errorf("`%s` has no flag %q; see `%[1]s --help`", c.Command.HelpName, given)
}

func unknownCommand(parent, given string, commands []*cli.Command) error {
	var names []string
	for _, command := range commands {
		if !command.Hidden {
			names = append(names, command.Name)
		}
	}
	return fmt.Errorf("`%s` has no command %q: %s", parent, given, phrase.Hint(given, names))
}
