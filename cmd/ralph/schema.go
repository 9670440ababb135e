package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/schema"
)

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name:        "schema",
		Usage:       "print the JSON Schema of workflow files, for editors",
		Description: examples("ralph schema > .ralph/schema.json"),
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
