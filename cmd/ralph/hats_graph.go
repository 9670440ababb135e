package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/lang/graph"
)

func hatsGraphCommand() *cli.Command {
	return &cli.Command{
		Name:        "graph",
		Usage:       "draw who wakes whom, with scopes and budgets",
		Description: examples("ralph hats graph -H builtin:greenfield", "ralph hats graph --format dot | dot -Tsvg > hats.svg"),
		Flags: workflowFlags(
			formatFlag("unicode", "ascii", "compact", "mermaid", "dot"),
			// ralph-orchestrator has an agent do the drawing.
			&cli.StringFlag{Name: "backend", Aliases: []string{"b"}, Hidden: true},
		),
		Action: drawHats,
	}
}

var drawings = map[string]func(*graph.Graph) string{
	"unicode": (*graph.Graph).Unicode,
	"ascii":   (*graph.Graph).ASCII,
	"compact": (*graph.Graph).Compact,
	"mermaid": (*graph.Graph).Mermaid,
	"dot":     (*graph.Graph).DOT,
}

func drawHats(c *cli.Context) error {
	if c.Args().Present() {
		return fmt.Errorf("name the workflow with -H, as in: ralph hats graph -H %s", c.Args().First())
	}
	workflow, err := loadToInspect(c)
	if err != nil {
		return err
	}
	return printPlain(c, drawings[c.String("format")](graph.New(workflow)))
}
