package released

import (
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command"
	"github.com/ralph/ralph/internal/ui/worker"
)

// commandTree gives every command under each of its names, the hidden ones too.
func commandTree() map[string]*cli.Command {
	tree := map[string]*cli.Command{}
	var visit func(string, *cli.Command)
	visit = func(path string, c *cli.Command) {
		tree[path] = c
		for _, sub := range c.Subcommands {
			for _, name := range sub.Names() {
				visit(path+" "+name, sub)
			}
		}
	}
	app := command.NewApp("")
	visit("ralph", &cli.Command{Flags: append(app.Flags, cli.VersionFlag), Subcommands: app.Commands})
	other := worker.NewApp("", worker.Actions{})
	visit(other.Name, &cli.Command{Flags: other.Flags, Subcommands: other.Commands})
	return tree
}

func commands(*testing.T) names {
	found := names{}
	for path := range commandTree() {
		found.add(path)
	}
	return found
}

func flags(*testing.T) names {
	found := names{}
	for path, c := range commandTree() {
		for _, flag := range c.Flags {
			for _, use := range usesOf(flag.(cli.DocGenerationFlag)) {
				found.add(path, use)
			}
		}
	}
	return found
}

// usesOf spells a flag by each of its names, and --format with each of its values.
func usesOf(flag cli.DocGenerationFlag) (uses []string) {
	for _, name := range flag.Names() {
		use := "--" + name
		if len(name) == 1 {
			use = "-" + name
		}
		if flag.TakesValue() {
			use += " VALUE"
		}
		uses = append(uses, use)
		if list, ok := flag.(cli.DocGenerationSliceFlag); ok && list.IsSliceFlag() {
			uses = append(uses, use+" (repeated)")
		}
	}
	if _, formats, ok := strings.Cut(flag.GetUsage(), "`FORMAT`: "); ok {
		for format := range strings.SplitSeq(formats, ", ") {
			uses = append(uses, "--format "+format)
		}
	}
	return uses
}
