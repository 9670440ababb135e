package plan

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/internal/sys/files"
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
	return list(filepath.Join(dir, "..", finishedFolder)).paths(isBacklogFile)
}

// readAsBacklog adds what Backlog.md has over other task files: subtasks, a
// folder of finished tasks, and a board whose columns are the statuses.
func readAsBacklog(p *Plan, words *vocabulary) {
	columns := readColumns(filepath.Join(p.Path, ".."), words)
	if columns == nil {
		return
	}
	board := boardOf(columns, words)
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
		if matter, _ := t.source.split(); matter.Text("parent_task_id") != "" {
			byNumber[number(matter.Text("parent_task_id"))].adopt(t)
		}
	}
	words.fixed = board
}

// readColumns returns those of the settings, or else the default ones if the tasks
// use them. Nil means TASK files that are only named as Backlog.md names them.
func readColumns(dir string, words *vocabulary) []string {
	var config struct{ Statuses []string }
	text, _ := files.Read(filepath.Join(dir, "config.yml"), maxMiB<<20)
	if yaml.Unmarshal([]byte(text), &config) == nil && len(config.Statuses) > 1 && !slices.Contains(config.Statuses, "") {
		return config.Statuses
	}
	usual := []string{"To Do", "In Progress", "Done"}
	if slices.ContainsFunc(usual, func(column string) bool { return words.written[normalStatus(column)] == column }) {
		return usual
	}
	return nil
}

// boardOf returns the board's word for each main stage. Work starts in its
// first column and ends in its last, unless the columns' names say otherwise.
func boardOf(columns []string, words *vocabulary) map[string]string {
	board := map[string]string{}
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
