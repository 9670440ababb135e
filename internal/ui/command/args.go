package command

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

const defaultCommand = "run"

// normalize lets flags stand anywhere on the line. The parser wants them after
// the last subcommand and before its arguments, so this moves them there. A
// line with no subcommand gets the default one.
func normalize(app *cli.App, args []string) ([]string, error) {
	path, command, rest := findCommand(app, args[1:])
	if command == nil {
		if len(rest) > 0 && slices.Contains([]string{"-h", "--help", "help", "-V", "--version"}, rest[0]) {
			return args, nil
		}
		command = app.Command(defaultCommand)
	}
	flags, operands := splitFlags(command, rest)
	switch {
	case len(operands) == 0:
	case path == nil && !slices.Contains(rest, "--"):
		return nil, unknownCommand("ralph", operands[0], app.Commands)
	case len(command.Subcommands) == 0:
		flags = append(flags, "--")
		// The parser would take "help" for a command even after a -- that was typed.
		command.HideHelpCommand = command.HideHelpCommand || slices.Contains(rest, "--")
	case operands[0] != "help":
		return nil, unknownCommand("ralph "+strings.Join(path, " "), operands[0], command.Subcommands)
	}
	if path == nil {
		path = []string{defaultCommand}
	}
	return slices.Concat(args[:1], path, flags, operands), nil
}

// findCommand takes the names of the deepest subcommand out of args.
func findCommand(app *cli.App, args []string) (path []string, command *cli.Command, rest []string) {
	candidates := app.Commands
	for i := 0; i < len(args); i++ {
		word := args[i]
		if word != "--" && strings.HasPrefix(word, "-") {
			rest = append(rest, word)
			if i+1 < len(args) && anyTakesValue(command, candidates, word) {
				i++
				rest = append(rest, args[i])
			}
			continue
		}
		at := slices.IndexFunc(candidates, func(c *cli.Command) bool { return c.HasName(word) })
		if at < 0 {
			return path, command, append(rest, args[i:]...)
		}
		command = candidates[at]
		path, candidates = append(path, word), command.Subcommands
	}
	return path, command, rest
}

// anyTakesValue judges a flag that comes before the subcommand it belongs to.
func anyTakesValue(command *cli.Command, below []*cli.Command, word string) bool {
	if command != nil && takesValue(lookupFlag(command, word), word) {
		return true
	}
	return slices.ContainsFunc(below, func(c *cli.Command) bool { return anyTakesValue(c, c.Subcommands, word) })
}

func splitFlags(command *cli.Command, args []string) (flags, operands []string) {
	for len(args) > 0 {
		word := args[0]
		args = args[1:]
		flag := lookupFlag(command, word)
		_, many := flag.(cmdline.WordsFlag)
		switch {
		case word == "--":
			return flags, append(operands, args...)
		case flag == nil && !looksLikeFlag(word):
			operands = append(operands, word)
		case takesValue(flag, word) && len(args) > 0:
			flags, args = append(flags, word, args[0]), args[1:]
			for many && len(args) > 0 && !looksLikeFlag(args[0]) {
				flags, args = append(flags, word, args[0]), args[1:]
			}
		default:
			flags = append(flags, word)
		}
	}
	return flags, operands
}

// looksLikeFlag tells a flag, known or not, from text such as "- item" or "-1".
func looksLikeFlag(word string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	return strings.HasPrefix(word, "-") && name != "" && name[0] > '9' && !strings.ContainsAny(name, " \n")
}

func lookupFlag(command *cli.Command, word string) cli.Flag {
	if !strings.HasPrefix(word, "-") {
		return nil
	}
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func takesValue(flag cli.Flag, word string) bool {
	valued, ok := flag.(cli.DocGenerationFlag)
	return ok && valued.TakesValue() && !strings.Contains(word, "=")
}
