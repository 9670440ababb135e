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
