package author

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/workflows"
)

type partRow struct {
	Name string `json:"name"`
	parts.Interface
	Params []paramRow `json:"params,omitempty"`
}

func describePart(name string) (row partRow, err error) {
	text, err := workflows.Read(name)
	if err != nil {
		return row, err
	}
	row.Name = name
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

// showPart takes the part's example, loaded.
func showPart(c *cli.Context, name string, example *hats.Workflow) error {
	row, err := describePart(name)
	if err != nil {
		return err
	}
	row.Params = describeWorkflow(name, example).Params
	if cmdline.WantsJSON(c) {
		return cmdline.PrintJSON(c.App.Writer, row)
	}
	fmt.Fprintf(c.App.Writer, "builtin:%s\n%s\n\n", name, strings.TrimSpace(row.Description))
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
	_, text, _ := strings.Cut(example.Sources.Files[0].Text, "\nexample:")
	return cmdline.PrintPlain(c, "Example:"+text)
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
