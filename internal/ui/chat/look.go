package chat

import (
	"cmp"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/console"
)

func statusOf(run ops.Run) (string, error) {
	status, err := run.Status(time.Now())
	if err != nil {
		return "", err
	}
	return describe(status), nil
}

func tasksOf(run ops.Run) (string, error) {
	const most = 40
	r, err := run.Report(time.Now())
	if err != nil {
		return "", err
	}
	var lines []string
	for _, task := range r.Tasks {
		standing := string(task.Mark) + phrase.After(", ", ownWords(task.Note))
		lines = append(lines, oneLine(task.Key+" "+task.Title)+": "+oneLine(standing))
	}
	if len(lines) == 0 {
		return "The run " + run.ID + " has no tasks.", nil
	}
	return run.ID + ": " + r.Items.String() + "\n" + strings.Join(phrase.Few(lines, most), "\n"), nil
}

func tailOf(run ops.Run) (string, error) {
	text := plain.Ends{Tail: mostText}
	err := console.PrintLogs(&text, run, console.LastTurn, false)
	return cmp.Or(strings.ToValidUTF8(string(text.End()), ""), "The run "+run.ID+" has no output yet."), err
}
