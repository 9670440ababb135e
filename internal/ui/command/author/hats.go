// Package author holds the commands for reading and writing workflows.
package author

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/graph"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// HatsCommand is `ralph hats`.
func HatsCommand() *cli.Command {
	return &cli.Command{
		Name:        "hats",
		Usage:       "look at a workflow's hats",
		Description: cmdline.Examples("ralph hats list -H builtin:greenfield"),
		Flags:       cmdline.WorkflowFlags(cmdline.FormatFlag("table", "json")),
		Action:      listHats,
		Subcommands: []*cli.Command{
			{
				Name: "list", Usage: "list the hats", Description: cmdline.Examples("ralph hats list -H builtin:greenfield --format json"),
				Flags: cmdline.WorkflowFlags(cmdline.FormatFlag("table", "json")), Action: listHats,
			},
			{
				Name: "show", Usage: "show one hat", ArgsUsage: "HAT", Description: cmdline.Examples("ralph hats show editor -H hats.yml"),
				Flags: cmdline.WorkflowFlags(), Action: showHat,
			},
			{
				Name: "list-presets", Usage: "list the stock workflows", Description: cmdline.Examples("ralph hats list-presets"), Hidden: true,
				Flags: []cli.Flag{cmdline.FormatFlag("table", "json")}, Action: listWorkflows,
			},
			hatsValidateCommand(),
			hatsGraphCommand(),
		},
	}
}

type hatRow struct {
	ID            string   `json:"id"`
	Name          string   `json:"name"`
	Description   string   `json:"description"`
	Subscriptions []string `json:"subscriptions"`
	Publishes     []string `json:"publishes"`
	Instructions  string   `json:"instructions"`
	// Body is the key of the hat's body, and Does says what it is.
	Body           string `json:"body"`
	Does           string `json:"does"`
	MaxActivations string `json:"max_activations,omitempty"`
	// Part is the key of the workflow's entry that the hat came from.
	Part string `json:"part,omitempty"`
}

func describeHat(h *hats.Hat) hatRow {
	row := hatRow{
		ID: h.ID, Name: h.Name, Description: h.Description, MaxActivations: sourceOf(h.MaxActivations),
		Part: graph.PartOf(h).Key, Subscriptions: lists.OrEmpty(h.Triggers), Publishes: lists.OrEmpty(h.Topics()),
	}
	switch {
	case h.Agent != nil:
		first := h.Agent.Backends[0]
		row.Body, row.Does = "instructions", sourceOf(first.Name)+" "+sourceOf(first.Model)+" "+strings.TrimPrefix(sourceOf(first.Args), "[]")
		row.Instructions, row.Publishes = sourceOf(h.Agent.Instructions), lists.OrEmpty(h.Agent.Publishes)
	case h.Run != nil:
		row.Body, row.Does = "run", h.Run.Shell+sourceOf(h.Run.Argv)
	case h.Ask != nil:
		row.Body, row.Does = "ask", sourceOf(h.Ask.Question)
	case h.ForEach != nil:
		row.Body, row.Does = "for_each", sourceOf(h.ForEach.Items)
	default:
		row.Body, row.Does = "publish", h.Publish.Topic
	}
	row.Does = strings.Join(strings.Fields(row.Does), " ")
	return row
}

func sourceOf(e *hats.Expr) string {
	if e == nil {
		return ""
	}
	return e.Source
}

func listHats(c *cli.Context) error {
	workflow, err := cmdline.LoadToInspect(c)
	if err != nil {
		return err
	}
	if !cmdline.WantsJSON(c) {
		return PrintHats(c.App.Writer, workflow)
	}
	var rows []hatRow
	for _, h := range workflow.Hats {
		rows = append(rows, describeHat(h))
	}
	return cmdline.PrintJSONArray(c.App.Writer, rows)
}

// PrintHats prints a workflow's hats as a table.
func PrintHats(out io.Writer, workflow *hats.Workflow) error {
	if len(workflow.Hats) == 0 {
		_, err := fmt.Fprintln(out, "No hats: one agent works in a plain loop.")
		return err
	}
	table := [][]string{{"HAT", "NAME", "KIND", "BUDGET", "TRIGGERS", "PUBLISHES"}}
	for _, h := range workflow.Hats {
		row := describeHat(h)
		kind := row.Body
		if h.Agent != nil {
			kind = row.Does
		}
		table = append(table, []string{
			row.ID, row.Name, kind, cmp.Or(row.MaxActivations, "-"), strings.Join(row.Subscriptions, ", "), strings.Join(row.Publishes, ", "),
		})
	}
	return cmdline.PrintTable(out, table)
}

func showHat(c *cli.Context) error {
	if c.NArg() != 1 {
		return errors.New("name one hat, as in: ralph hats show HAT")
	}
	workflow, err := cmdline.LoadToInspect(c)
	if err != nil {
		return err
	}
	var ids []string
	for _, h := range workflow.Hats {
		if strings.EqualFold(h.ID, c.Args().First()) || strings.EqualFold(h.Name, c.Args().First()) {
			return cmdline.PrintPlain(c, hatSheet(cmp.Or(workflow.Hat(c.Args().First()), h)))
		}
		ids = append(ids, h.ID)
	}
	return fmt.Errorf("there is no hat %q: %s", c.Args().First(), phrase.Hint(c.Args().First(), ids))
}

// usesOf names each entry that leads to a hat, from the innermost.
func usesOf(h *hats.Hat) string {
	var uses []string
	for use := h.Pos.Use; use != nil; use = use.Pos.Use {
		uses = append(uses, "used as "+use.Key+" at "+use.Pos.String())
	}
	return strings.Join(uses, ", ")
}

func hatSheet(h *hats.Hat) string {
	row := describeHat(h)
	fields := [][2]string{
		{"id", row.ID}, {"name", row.Name}, {"description", row.Description}, {"defined at", h.Pos.String()}, {"part", usesOf(h)},
		{"triggers", strings.Join(row.Subscriptions, ", ")}, {"when", sourceOf(h.When)},
		{"publishes", strings.Join(row.Publishes, ", ")}, {"max_activations", row.MaxActivations}, {"writes", sourceOf(h.Writes)},
	}
	if h.Agent != nil {
		fields = append(fields, [][2]string{{"default_publishes", h.Agent.DefaultPublishes}, {"backend", row.Does}, {"instructions", "\n" + row.Instructions}}...)
	} else {
		fields = append(fields, [2]string{row.Body, row.Does})
	}
	var sheet strings.Builder
	for _, field := range fields {
		if strings.TrimSpace(field[1]) != "" {
			fmt.Fprintf(&sheet, "%-19s%s\n", field[0]+":", strings.TrimRight(field[1], "\n"))
		}
	}
	return sheet.String()
}
