package author

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/cases"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/workflows"
)

const copiesDir = ".ralph/hats"

// WorkflowsCommand is `ralph workflows`.
func WorkflowsCommand() *cli.Command {
	return &cli.Command{
		Name:        "workflows",
		Usage:       "list, show and copy the stock workflows",
		Description: cmdline.Examples("ralph workflows list", "ralph workflows copy greenfield"),
		Flags:       []cli.Flag{cmdline.FormatFlag("table", "json")},
		Action:      listWorkflows,
		Subcommands: []*cli.Command{
			{
				Name: "list", Usage: "list them", Description: cmdline.Examples("ralph workflows list --format json"),
				Flags: []cli.Flag{cmdline.FormatFlag("table", "json")}, Action: listWorkflows,
			},
			{
				Name: "parts", Usage: "list the stock parts, which any workflow can use", Description: cmdline.Examples("ralph workflows parts"),
				Flags: []cli.Flag{cmdline.FormatFlag("table", "json")}, Action: listParts,
			},
			{
				Name: "show", Usage: "show one, with its parameters and hats, or a part or prompt", ArgsUsage: "NAME",
				Description: cmdline.Examples("ralph workflows show greenfield", "ralph workflows show greenfield --format yaml", "ralph workflows show parts/review"),
				Flags:       []cli.Flag{cmdline.FormatFlag("table", "json", "yaml")}, Action: showWorkflow,
			},
			{
				Name: "copy", Usage: "copy one, with its parts, prompts and test cases, to a folder or a .yml file, by default in " + copiesDir, ArgsUsage: "NAME [PATH]",
				Description: cmdline.Examples("ralph workflows copy greenfield", "ralph workflows copy greenfield hats/login.yml"),
				Flags:       []cli.Flag{cmdline.Toggle("force", "replace files that exist, keeping each as FILE.bak")}, Action: copyWorkflow,
			},
		},
	}
}

type workflowRow struct {
	Name              string     `json:"name"`
	Description       string     `json:"description"`
	StartingEvent     string     `json:"starting_event"`
	CompletionPromise string     `json:"completion_promise"`
	Params            []paramRow `json:"params"`
	Hats              []hatRow   `json:"hats,omitempty"`
}

type paramRow struct {
	Name        string `json:"name"`
	Default     any    `json:"default"`
	Required    bool   `json:"required"`
	Description string `json:"description"`
}

func describeWorkflow(name string, w *hats.Workflow) workflowRow {
	row := workflowRow{
		Name: name, Description: strings.TrimSpace(w.Description), Params: []paramRow{},
		StartingEvent: w.Loop.StartingEvent, CompletionPromise: w.Loop.CompletionPromise,
	}
	for _, p := range w.Params {
		row.Params = append(row.Params, paramRow{p.Name, p.Default, p.Default == nil, p.Description})
	}
	return row
}

func listWorkflows(c *cli.Context) error {
	if err := cmdline.CheckOperandCount(c); err != nil {
		return err
	}
	var rows []workflowRow
	for _, name := range workflows.Names() {
		w, err := config.LoadStock(name)
		if err != nil {
			return err
		}
		rows = append(rows, describeWorkflow(name, w))
	}
	return cmdline.PrintListing(c, rows, "", []string{"NAME", "DESCRIPTION"}, func(r workflowRow) []string { return []string{r.Name, r.Description} })
}

// stockName takes the first argument as -H would, with or without its prefix.
func stockName(c *cli.Context) string {
	return strings.TrimPrefix(strings.ToLower(c.Args().First()), parts.Builtin)
}

func showWorkflow(c *cli.Context) error {
	if err := cmdline.CheckOperandCount(c); err != nil {
		return err
	}
	if strings.Contains(stockName(c), "/") {
		return showPart(c, strings.TrimSuffix(stockName(c), ".yml"))
	}
	w, err := config.LoadStock(stockName(c))
	if err != nil {
		return err
	}
	row := describeWorkflow(stockName(c), w)
	switch {
	case c.String("format") == "yaml":
		return cmdline.PrintPlain(c, w.Sources.Files[0].Text)
	case cmdline.WantsJSON(c):
		for _, h := range w.Hats {
			row.Hats = append(row.Hats, describeHat(h))
		}
		return cmdline.PrintJSON(c.App.Writer, row)
	}
	fmt.Fprintf(c.App.Writer, "builtin:%s\n%s\nStarts with %s, and completes with %s.\n\n", row.Name, row.Description, row.StartingEvent, row.CompletionPromise)
	if err := printSection(c, valuesTable("PARAM", row.Params)); err != nil {
		return err
	}
	return PrintHats(c.App.Writer, w)
}

func copyWorkflow(c *cli.Context) error {
	if err := cmdline.CheckOperandCount(c); err != nil {
		return err
	}
	name := stockName(c)
	path := cmp.Or(c.Args().Get(1), copiesDir)
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".yml" && extension != ".yaml" {
		path = filepath.Join(path, name+".yml")
	}
	tests, err := workflows.ReadCases(name)
	if err != nil {
		return err
	}
	copies, err := config.CopyStock(name, path)
	if err != nil {
		return err
	}
	casesFile := hats.File{Name: strings.TrimSuffix(path, filepath.Ext(path)) + cases.Suffix, Text: tests}
	if err := cmdline.WriteNew(c, append(copies, casesFile)); err != nil {
		return err
	}
	if strings.Contains(path, " ") {
		path = strconv.Quote(path)
	}
	return cmdline.PrintPlain(c, fmt.Sprintf("Next: edit it, check it with ralph test -H %[1]s, then ralph run -H %[1]s\n", path))
}
