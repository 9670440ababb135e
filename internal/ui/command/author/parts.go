package author

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/workflows"
)

type partRow struct {
	Name string `json:"name"`
	parts.Interface
	Params []paramRow `json:"params,omitempty"`
	text   string
}

// example gives "" for a part that only its own workflow uses.
func (r partRow) example() string {
	if _, example, found := strings.Cut(r.text, "\nexample:"); found {
		return "Example:" + example
	}
	return ""
}

func describePart(name string) (row partRow, err error) {
	text, err := workflows.Read(name)
	if err != nil {
		return row, err
	}
	row.Name, row.text = name, text
	row.Interface, err = parts.Describe(name, text)
	return row, err
}

func listParts(c *cli.Context) error {
	if err := cmdline.CheckOperandCount(c); err != nil {
		return err
	}
	var rows []partRow
	for _, name := range workflows.Parts() {
		row, err := describePart(name)
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	return cmdline.PrintListing(c, rows, "", []string{"NAME", "DESCRIPTION"}, func(r partRow) []string { return []string{r.Name, r.Description} })
}

// showPart shows a part or a prompt, by the name that a stock file knows it by.
func showPart(c *cli.Context, name string) error {
	if prompt, err := fs.ReadFile(workflows.Files(), name); err == nil {
		return cmdline.PrintPlain(c, string(prompt))
	}
	row, err := describePart(name)
	if err != nil {
		return err
	}
	if c.String("format") == "yaml" {
		return cmdline.PrintPlain(c, row.text)
	}
	if row.example() != "" {
		example, err := config.LoadStock(name)
		if err != nil {
			return err
		}
		row.Params = describeWorkflow(name, example).Params
	}
	if cmdline.WantsJSON(c) {
		return cmdline.PrintJSON(c.App.Writer, row)
	}
	return printPart(c, row)
}

func printPart(c *cli.Context, row partRow) error {
	fmt.Fprintf(c.App.Writer, "builtin:%s\n%s\n\n", row.Name, strings.TrimSpace(row.Description))
	var inputs []paramRow
	for _, input := range row.Inputs {
		inputs = append(inputs, paramRow(input))
	}
	outcomes := [][]string{{"OUTCOME", "DESCRIPTION"}}
	for _, outcome := range row.Outcomes {
		outcomes = append(outcomes, []string{outcome.Topic, outcome.Description})
	}
	for _, table := range [][][]string{valuesTable("INPUT", inputs), valuesTable("PARAM", row.Params), outcomes} {
		if err := printSection(c, table); err != nil {
			return err
		}
	}
	return cmdline.PrintPlain(c, row.example())
}

func valuesTable(heading string, values []paramRow) [][]string {
	table := [][]string{{heading, "DEFAULT", "DESCRIPTION"}}
	for _, v := range values {
		value, _ := json.Marshal(v.Default) // it was read from YAML
		if v.Required {
			value = []byte("(required)")
		}
		table = append(table, []string{v.Name, string(value), v.Description})
	}
	return table
}

// printSection prints a table and a blank line, if there is more to it than its headings.
func printSection(c *cli.Context, table [][]string) error {
	if len(table) == 1 {
		return nil
	}
	return cmdline.PrintTable(c.App.Writer, append(table, nil))
}
