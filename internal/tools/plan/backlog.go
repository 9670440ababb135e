package plan

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/internal/text/frontmatter"
	"github.com/ralph/ralph/internal/text/lazy"
)

// backlogName matches "task-12 - Title.md". A project may choose another prefix.
var backlogName = lazy.Compile(`^[A-Za-z]+-\d+(?:\.\d+)* - .*\.md$`)

// finishedFolder is where Backlog.md moves finished tasks, beside the folder of the others.
const finishedFolder = "completed"

func isBacklogFile(name string) bool {
	return strings.Contains(name, " - ") && backlogName().MatchString(name)
}

// finishedBacklog returns the files of the finished tasks that belong with a task's file.
func finishedBacklog(file string) []string {
	dir := filepath.Dir(file)
	if !isBacklogFile(filepath.Base(file)) || filepath.Base(dir) == finishedFolder {
		return nil
	}
	return entries(filepath.Join(dir, "..", finishedFolder), isBacklogFile)
}

// readAsBacklog adds what Backlog.md has over other task files: subtasks, a
// folder of finished tasks, and a board whose columns are the statuses.
func readAsBacklog(p *Plan, words *vocabulary) {
	board := readBoard(filepath.Join(p.Path, ".."), words)
	// A project that has changed its prefix still has the old one in its references.
	byNumber := map[string]*Task{}
	for _, t := range p.Tasks {
		byNumber[number(t.ID)] = t
	}
	for _, t := range p.Tasks {
		t.usual, t.ownWork = mainStages, true
		for stage, word := range board {
			if t.Status == normalStatus(word) && meaning(t.Status) != stage {
				t.Status = stage
			}
		}
		if !isDone(t.Status) && filepath.Base(filepath.Dir(t.File)) == finishedFolder {
			t.Status = Completed
		}
		t.Done = isDone(t.Status)
		for i, name := range t.DependsOn {
			if other := byNumber[number(name)]; other != nil {
				t.DependsOn[i] = other.ID
			}
		}
		if matter, _ := frontmatter.Parse(t.source.text); matter.Text("parent_task_id") != "" {
			byNumber[number(matter.Text("parent_task_id"))].adopt(t)
		}
	}
	words.fixed = board
}

// readBoard returns the board's word for each main stage. Work starts in its
// first column and ends in its last, unless the columns' names say otherwise.
func readBoard(dir string, words *vocabulary) map[string]string {
	var config struct{ Statuses []string }
	// Without settings that can be read, the board is the default one.
	raw, _ := os.ReadFile(filepath.Join(dir, "config.yml"))
	if yaml.Unmarshal(raw, &config) != nil || len(config.Statuses) < 2 || slices.Contains(config.Statuses, "") {
		config.Statuses = []string{"To Do", "In Progress", "Done"}
	}
	columns, board := config.Statuses, map[string]string{}
	for _, column := range columns {
		status := words.learn(column)
		if stage := meaning(status); slices.Contains(mainStages, stage) && (board[stage] == "" || status == "to_do") {
			board[stage] = column
		}
	}
	board[Pending], board[Completed] = cmp.Or(board[Pending], columns[0]), cmp.Or(board[Completed], columns[len(columns)-1])
	if len(columns) > 2 {
		board[InProgress] = cmp.Or(board[InProgress], columns[1])
	}
	return board
}
