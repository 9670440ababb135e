package tools

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/scratchpad"
)

func runtimeTaskCommand() *cli.Command {
	const id = "task-1737372000-a1b2"
	format := cmdline.FormatFlag("table", "json", "quiet")
	draft := []cli.Flag{
		format,
		&cli.IntFlag{Name: "priority", Aliases: []string{"p"}, Value: 3, Usage: "`N` from 1, the most urgent, to 5"},
		&cli.StringFlag{Name: "description", Aliases: []string{"d"}, Usage: "more about it, as `TEXT`"},
		&cli.StringFlag{Name: "blocked-by", Usage: "the `IDS` to be closed first, as a,b"},
	}
	return &cli.Command{
		Name:        "task",
		Usage:       "track work that must be finished before the run completes",
		Description: cmdline.Examples(`ralph tools task add "Cover the parser" -p 2`, "ralph tools task ready", "ralph tools task close "+id),
		Subcommands: []*cli.Command{
			projectTool("task add", "TITLE", "add a task", `"Cover the parser" -p 2`, putTask, draft...),
			projectTool("task ensure", "TITLE", "add a task, or update the one with this key", `"Cover the parser" --key tests:parser`, putTask,
				append(draft, &cli.StringFlag{Name: "key", Usage: "the `KEY` that names the task (required)"})...),
			projectTool("task list", "", "list the unfinished tasks", "--status closed --days 7", listTasks, format,
				&cli.StringFlag{Name: "status", Aliases: []string{"s"}, Usage: "only this `STATUS`: open, in_progress, closed or failed"},
				cmdline.CountFlag("days", "only those added or finished in the last `N` days", "d"), cmdline.CountFlag("limit", "at most `N` tasks", "l"),
				cmdline.Toggle("all", "finished tasks too", "a")),
			projectTool("task ready", "", "list the open tasks that nothing blocks", "--format quiet", readyTasks, format,
				cmdline.Toggle("all", "those of every loop, not just the current one", "a")),
			projectTool("task start", "ID", "mark a task as in progress", id, moveTask(scratchpad.InProgress, "Started")),
			projectTool("task close", "ID", "mark a task as done", id, moveTask(scratchpad.Closed, "Closed")),
			projectTool("task fail", "ID", "mark a task as failed", id, moveTask(scratchpad.Failed, "Failed")),
			projectTool("task reopen", "ID", "mark a task as open again", id, moveTask(scratchpad.Open, "Reopened")),
			projectTool("task show", "ID", "print one task", id, showTask, format),
		},
	}
}

func tasksIn(root string) scratchpad.Tasks {
	return scratchpad.Tasks(filepath.Join(root, scratchpad.TasksPath))
}

// currentLoopID is "" before a project's first run.
func currentLoopID(root string) string {
	marker, _ := os.ReadFile(filepath.Join(root, workspace.LoopIDMarker))
	return cmp.Or(os.Getenv("RALPH_LOOP_ID"), strings.TrimSpace(string(marker)))
}

func putTask(c *cli.Context, root string) error {
	draft := scratchpad.Task{
		Title: c.Args().First(), Description: c.String("description"),
		Key: strings.TrimSpace(c.String("key")), LoopID: currentLoopID(root),
	}
	verb := "Created"
	if c.Command.Name == "ensure" {
		verb = "Ensured"
		if draft.Key == "" {
			return errors.New("ensure needs --key KEY, the name by which it finds the task again")
		}
	}
	if c.IsSet("priority") {
		draft.Priority = max(c.Int("priority"), 1)
	}
	if c.IsSet("blocked-by") {
		draft.BlockedBy = cmdline.CommaList(c.String("blocked-by"))
	}
	task, err := tasksIn(root).Put(draft)
	if err != nil {
		return err
	}
	return printTask(c, task, fmt.Sprintf("%s task %s: %s\n", verb, task.ID, task.Title))
}

func moveTask(status scratchpad.Status, verb string) func(*cli.Context, string) error {
	return func(c *cli.Context, root string) error {
		task, err := tasksIn(root).SetStatus(c.Args().First(), status, currentLoopID(root))
		if err != nil {
			return err
		}
		return cmdline.PrintPlain(c, fmt.Sprintf("%s task %s: %s\n", verb, task.ID, task.Title))
	}
}

func listTasks(c *cli.Context, root string) error {
	statuses := []string{string(scratchpad.InProgress), string(scratchpad.Open), string(scratchpad.Closed), string(scratchpad.Failed)}
	switch status := strings.ReplaceAll(strings.ToLower(c.String("status")), "-", "_"); {
	case slices.Contains(statuses, status):
		statuses = []string{status}
	case status != "":
		return fmt.Errorf("unknown status %q: %s", status, phrase.Hint(status, statuses))
	case !c.Bool("all"):
		statuses = statuses[:2]
	}
	tasks, err := tasksIn(root).List()
	if err != nil {
		return err
	}
	rank := func(t scratchpad.Task) int { return slices.Index(statuses, string(t.Status)) }
	tasks = slices.DeleteFunc(tasks, func(t scratchpad.Task) bool { return rank(t) < 0 || olderThan(t, c.Int("days")) })
	slices.SortStableFunc(tasks, func(a, b scratchpad.Task) int { return cmp.Or(rank(a)-rank(b), a.Priority-b.Priority) })
	return printTasks(c, root, cmdline.FirstN(tasks, c.Int("limit")), "No tasks found.")
}

func olderThan(task scratchpad.Task, days int) bool {
	last, err := time.Parse(time.RFC3339, cmp.Or(task.Closed, task.Created))
	return days > 0 && err == nil && last.Before(time.Now().AddDate(0, 0, -days))
}

func readyTasks(c *cli.Context, root string) error {
	loopID := currentLoopID(root)
	if c.Bool("all") {
		loopID = ""
	}
	_, ready, err := tasksIn(root).Pending(loopID)
	if err != nil {
		return err
	}
	return printTasks(c, root, ready, "No ready tasks.")
}

func showTask(c *cli.Context, root string) error {
	tasks, err := tasksIn(root).List()
	if err != nil {
		return err
	}
	at := slices.IndexFunc(tasks, func(t scratchpad.Task) bool { return t.ID == c.Args().First() })
	if at < 0 {
		return fmt.Errorf("task %s not found: `ralph tools task list --all` shows the ids", c.Args().First())
	}
	return printTask(c, tasks[at], describeTask(tasks[at]))
}

func describeTask(t scratchpad.Task) string {
	var b strings.Builder
	for _, field := range [][2]string{
		{"ID", t.ID}, {"Title", t.Title}, {"Description", t.Description}, {"Key", t.Key},
		{"Status", string(t.Status)}, {"Priority", strconv.Itoa(t.Priority)}, {"Blocked by", strings.Join(t.BlockedBy, ", ")},
		{"Loop", t.LoopID}, {"Created", t.Created}, {"Started", t.Started}, {"Closed", t.Closed},
	} {
		if field[1] != "" {
			fmt.Fprintf(&b, "%-12s %s\n", field[0]+":", field[1])
		}
	}
	return b.String()
}

func printTask(c *cli.Context, task scratchpad.Task, human string) error {
	switch c.String("format") {
	case "json":
		return cmdline.PrintJSON(c.App.Writer, task)
	case "quiet":
		human = task.ID + "\n"
	}
	return cmdline.PrintPlain(c, human)
}

func printTasks(c *cli.Context, root string, tasks []scratchpad.Task, none string) error {
	if lines, _ := tasksIn(root).Unreadable(); len(lines) > 0 {
		cmdline.WarnTool(c, fmt.Sprintf("%s:%d: not a JSON task with an id and a known status; such lines (%d) are kept, and ignored", tasksIn(root), lines[0], len(lines)))
	}
	return cmdline.PrintListing(c, tasks, none, []string{"ID", "STATUS", "PRIORITY", "KEY", "TITLE"}, func(t scratchpad.Task) []string {
		return []string{t.ID, string(t.Status), strconv.Itoa(t.Priority), t.Key, t.Title}
	})
}
