package author

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/schema"
)

// SchemaCommand is `ralph schema`.
func SchemaCommand() *cli.Command {
	return &cli.Command{
		Name:        "schema",
		Usage:       "print the JSON Schema of workflow files, for editors",
		Description: cmdline.Examples("ralph schema > .ralph/schema.json"),
		Action:      printSchema,
	}
}

func printSchema(c *cli.Context) error {
	if c.Args().Present() {
		return fmt.Errorf("schema takes no arguments; to check a file, use `ralph preflight -H %s`", c.Args().First())
	}
	text, err := schema.Workflow()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.App.Writer, "%s\n", text)
	return err
}
