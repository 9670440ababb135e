package tools

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/scratchpad"
)

func memoryCommand() *cli.Command {
	format := func() cli.Flag { return cmdline.FormatFlag("table", "json", "markdown", "quiet") }
	types := &cli.StringFlag{Name: "type", Aliases: []string{"t"}, Usage: "only these `TYPES`: pattern, decision, fix, context"}
	tags := &cli.StringFlag{Name: "tags", Usage: "only with one of these `TAGS`, as a,b"}
	return &cli.Command{
		Name:        "memory",
		Usage:       "keep what later turns and runs should know",
		Description: cmdline.Examples(`ralph tools memory add "Tests need TZ=UTC" -t fix --tags tests`, "ralph tools memory search tests"),
		Subcommands: []*cli.Command{
			projectTool("memory add", "TEXT", "store a memory", `"We use sqlc, not an ORM" -t decision --tags db`, addMemory, format(),
				&cli.StringFlag{Name: "type", Aliases: []string{"t"}, Value: "pattern", Usage: "its `TYPE`: pattern, decision, fix or context"},
				&cli.StringFlag{Name: "tags", Usage: "its `TAGS`, as a,b"}),
			projectTool("memory list", "", "list memories, newest first", "-t fix --last 5", listMemories, format(), types,
				cmdline.CountFlag("last", "only the newest `N`")),
			projectTool("memory show", "ID", "print one memory", "mem-1737372000-a1b2", showMemory, format()),
			projectTool("memory delete", "ID", "remove a memory for good", "mem-1737372000-a1b2", deleteMemory),
			projectTool("memory search", "[QUERY]", "find memories by their text or tags", "cache --tags api", searchMemories, format(), types, tags,
				cmdline.Toggle("all", "print every match, not the first 10")),
			projectTool("memory prime", "", "print the memories as a prompt holds them", "--budget 2000 -t fix,decision", primeMemories,
				cmdline.FormatFlag("markdown", "json", "table", "quiet"), types, tags,
				cmdline.CountFlag("budget", "at most `N` tokens of Markdown"), cmdline.CountFlag("recent", "only from the last `DAYS`")),
			projectTool("memory init", "", "create the memories file", "", initMemories,
				cmdline.Toggle("force", "start afresh, keeping the old text in a .bak file")),
		},
	}
}

func memoriesIn(c *cli.Context, root string) scratchpad.Memories {
	own := filepath.Join(root, scratchpad.MemoriesPath)
	if c.IsSet("root") && root != os.Getenv("RALPH_WORKSPACE_ROOT") {
		return scratchpad.Memories(own)
	}
	return scratchpad.Memories(cmp.Or(os.Getenv("RALPH_MEMORIES"), own))
}

func memoryFilter(c *cli.Context) scratchpad.Filter {
	return scratchpad.Filter{Types: cmdline.CommaList(c.String("type")), Tags: cmdline.CommaList(c.String("tags")), Recent: c.Int("recent"), Query: c.Args().First()}
}

func addMemory(c *cli.Context, root string) error {
	memory, err := memoriesIn(c, root).Add(c.String("type"), c.Args().First(), cmdline.CommaList(c.String("tags")))
	if err != nil {
		return err
	}
	return printMemory(c, memory, "Memory stored: "+memory.ID+"\n")
}

func showMemory(c *cli.Context, root string) error {
	all, err := memoriesIn(c, root).List(scratchpad.Filter{})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(all, func(m scratchpad.Memory) bool { return m.ID == c.Args().First() })
	if at < 0 {
		return fmt.Errorf("memory %s not found: `ralph tools memory list` shows the ids", c.Args().First())
	}
	m := all[at]
	return printMemory(c, m, fmt.Sprintf("ID:      %s\nType:    %s\nTags:    %s\nCreated: %s\n\n%s\n",
		m.ID, m.Type, strings.Join(m.Tags, ", "), m.Created, m.Content))
}

func deleteMemory(c *cli.Context, root string) error {
	if err := memoriesIn(c, root).Delete(c.Args().First()); err != nil {
		return err
	}
	return cmdline.PrintPlain(c, "Memory deleted: "+c.Args().First()+"\n")
}

func initMemories(c *cli.Context, root string) error {
	memories := memoriesIn(c, root)
	if err := memories.Init(c.Bool("force")); err != nil {
		return err
	}
	return cmdline.PrintPlain(c, "Initialized "+string(memories)+"\n")
}

func listMemories(c *cli.Context, root string) error {
	found, err := memoriesIn(c, root).List(memoryFilter(c))
	if err != nil {
		return err
	}
	return printMemories(c, cmdline.FirstN(found, c.Int("last")))
}

func searchMemories(c *cli.Context, root string) error {
	const shown = 10
	found, err := memoriesIn(c, root).List(memoryFilter(c))
	if err != nil {
		return err
	}
	if len(found) > shown && !c.Bool("all") {
		fmt.Fprintf(c.App.ErrWriter, "Showing %d of %d matches; --all shows the rest.\n", shown, len(found))
		found = found[:shown]
	}
	return printMemories(c, found)
}

func primeMemories(c *cli.Context, root string) error {
	if c.String("format") != "markdown" {
		return listMemories(c, root)
	}
	text, err := memoriesIn(c, root).Prompt(c.Int("budget"), memoryFilter(c))
	if err != nil {
		return err
	}
	return cmdline.PrintPlain(c, text)
}

func printMemory(c *cli.Context, memory scratchpad.Memory, human string) error {
	switch c.String("format") {
	case "json":
		return cmdline.PrintJSON(c.App.Writer, memory)
	case "table":
		return cmdline.PrintPlain(c, human)
	}
	return printMemories(c, []scratchpad.Memory{memory})
}

func printMemories(c *cli.Context, memories []scratchpad.Memory) error {
	if c.String("format") == "markdown" {
		for _, m := range memories {
			fmt.Fprintln(c.App.Writer, plain.Text(m.String()))
		}
		return nil
	}
	return cmdline.PrintListing(c, memories, "No memories found.", []string{"ID", "TYPE", "CREATED", "TAGS", "CONTENT"},
		func(m scratchpad.Memory) []string {
			return []string{m.ID, m.Type, m.Created, strings.Join(m.Tags, ","), m.Content}
		})
}
