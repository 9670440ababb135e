package command

import (
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestEveryCommandHasExamples(t *testing.T) {
	var visit func(path []string, commands []*cli.Command)
	visit = func(parent []string, commands []*cli.Command) {
		for _, command := range commands {
			if command.Hidden {
				continue
			}
			path := append(parent[:len(parent):len(parent)], command.Name)
			var help strings.Builder
			app := NewApp("")
			app.Writer = &help
			if err := app.Run(append(path[:len(path):len(path)], "--help")); err != nil {
				t.Fatal(err)
			}
			if _, shown, _ := strings.Cut(help.String(), "Examples:"); !strings.Contains(shown, "ralph ") {
				t.Errorf("`%s --help` has no example", strings.Join(path, " "))
			}
			visit(path, command.Subcommands)
		}
	}
	visit([]string{"ralph"}, NewApp("").Commands)
}

func TestHelpListsEveryCommandInAGroup(t *testing.T) {
	var help strings.Builder
	app := NewApp("")
	commands := app.VisibleCommands()
	app.Writer = &help
	if err := app.Run([]string{"ralph", "--help"}); err != nil {
		t.Fatal(err)
	}
	for _, command := range commands {
		_, below, _ := strings.Cut(help.String(), "\n   "+command.Category+":")
		if group, _, _ := strings.Cut(below, "\n\n"); !strings.Contains(group, "\n     "+command.Name+" ") {
			t.Errorf("the help has %s in no group; add it to one in groups.go", command.Name)
		}
	}
	if !strings.Contains(help.String(), "COMMANDS:\n   Start here:\n     demo ") {
		t.Errorf("the help does not begin with a newcomer's commands:\n%s", &help)
	}
}
