package author

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/lang/graph"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func hatsGraphCommand() *cli.Command {
	return &cli.Command{
		Name:        "graph",
		Usage:       "draw who wakes whom, with scopes and budgets",
		Description: cmdline.Examples("ralph hats graph -H builtin:greenfield", "ralph hats graph --format dot | dot -Tsvg > hats.svg"),
		Flags: cmdline.WorkflowFlags(
			cmdline.FormatFlag("unicode", "ascii", "compact", "mermaid", "dot"),
			cmdline.Toggle("outline", "draw each part as one node"),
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
	workflow, err := cmdline.LoadToInspect(c)
	if err != nil {
		return err
	}
	drawn := graph.New(workflow)
	if c.Bool("outline") {
		drawn = drawn.Outline()
	}
	return cmdline.PrintPlain(c, drawings[c.String("format")](drawn))
}
