package plan

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
)

// A Position is where a run stands in a plan.
type Position struct {
	Selection Selection
	Step      string
	// Task is the key of the task in hand, if there is one.
	Task      string
	Retries   int
	Agent     string
	Error     string
	Learnings []string
	Now       time.Time
}

// A FixPlan is a fix_plan.json, as developer-kit's tools read it.
type FixPlan struct {
	SpecID       string           `json:"spec_id"`
	SpecFolder   string           `json:"spec_folder"`
	TaskRange    taskRange        `json:"task_range"`
	DefaultAgent *string          `json:"default_agent"`
	Tasks        []map[string]any `json:"tasks"`
	Pending      []string         `json:"pending"`
	Done         []string         `json:"done"`
	Optional     []string         `json:"optional"`
	Superseded   []string         `json:"superseded"`
	Learnings    []any            `json:"learnings"`
	State        fixState         `json:"state"`
}

type taskRange struct {
	From    *string `json:"from"`
	To      *string `json:"to"`
	FromNum int     `json:"from_num"`
	ToNum   int     `json:"to_num"`
	Total   int     `json:"total_in_range"`
}

type fixState struct {
	Step            string  `json:"step"`
	Task            *string `json:"current_task"`
	TaskFile        *string `json:"current_task_file"`
	TaskLang        *string `json:"current_task_lang"`
	Iteration       int     `json:"iteration"`
	Retries         int     `json:"retry_count"`
	ReviewFileRetry int     `json:"review_file_retry"`
	ReviewFileError *string `json:"review_file_error"`
	LastUpdated     string  `json:"last_updated"`
	Error           *string `json:"error"`
	Progress        struct {
		Done  int `json:"done_in_range"`
		Total int `json:"total_in_range"`
	} `json:"range_progress"`
}

// WriteFixPlan brings the fix_plan.json of a spec folder up to date. It keeps
// the learnings that the file had.
func (p *Plan) WriteFixPlan(dir string, at Position) (*FixPlan, error) {
	tasks, err := p.between(at.Selection.From, at.Selection.To)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "_ralph_loop", "fix_plan.json")
	old, _ := os.ReadFile(path)
	earlier := gjson.Parse(files.Decode(old))
	whole, _ := filepath.Abs(dir)
	f := &FixPlan{
		SpecID: filepath.Base(whole), SpecFolder: dir, TaskRange: rangeOf(tasks, at.Selection),
		DefaultAgent: orNull(cmp.Or(at.Agent, earlier.Get("default_agent").Str)), Learnings: learnings(earlier, at.Learnings),
		State: fixState{Step: at.Step, Retries: at.Retries, Error: orNull(at.Error), LastUpdated: at.Now.Format(time.RFC3339)},
	}
	f.list(tasks, at.Task)
	raw, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		return nil, err
	}
	return f, files.Replace(path, append(raw, '\n'), 0o644)
}

func (f *FixPlan) list(tasks []*Task, current string) {
	where := func(keep func(*Task) bool) []string { return keys(lists.Filter(tasks, keep)) }
	f.Done = where(func(t *Task) bool { return t.Done })
	f.Optional = where(func(t *Task) bool { return !t.Done && t.Optional })
	f.Superseded = where(func(t *Task) bool { return isDropped(t.Status) })
	f.Pending = where(func(t *Task) bool { return !t.Optional && isRunnable(t.Status) })
	f.State.Iteration, f.State.Progress.Done, f.State.Progress.Total = len(f.Done), len(f.Done), len(tasks)
	for _, t := range tasks {
		fields := t.fields()
		f.Tasks = append(f.Tasks, fields)
		if t.Key == current {
			lang, _ := fields["lang"].(string)
			f.State.Task, f.State.TaskFile, f.State.TaskLang = &t.Key, &t.File, orNull(lang)
		}
	}
}

// fields gives the front matter, and the model's reading of what matters most.
func (t *Task) fields() map[string]any {
	fields := map[string]any{}
	if isTaskFile(filepath.Base(t.File)) {
		matter, _ := t.source.split()
		for key, field := range matter {
			fields[key] = matter.Text(key)
			if raw := strings.TrimSpace(field.Raw); strings.HasPrefix(raw, "[") || strings.HasPrefix(raw, "- ") {
				fields[key] = lists.OrEmpty(matter.List(key))
			}
		}
	}
	fields["id"], fields["title"], fields["status"], fields["dependencies"], fields["file"] = t.ID, t.Title, t.Status, t.DependsOn, t.File
	return fields
}

func rangeOf(tasks []*Task, s Selection) taskRange {
	first, last := tasks[0].ID, tasks[len(tasks)-1].ID
	r := taskRange{Total: len(tasks)}
	r.FromNum, _ = strconv.Atoi(digits().FindString(first))
	r.ToNum, _ = strconv.Atoi(digits().FindString(last))
	if s.From != "" {
		r.From = &first
	}
	if s.To != "" {
		r.To = &last
	}
	return r
}

func learnings(earlier gjson.Result, more []string) []any {
	all := []any{}
	for _, learning := range earlier.Get("learnings").Array() {
		all = append(all, learning.Value())
	}
	for _, text := range more {
		if text = strings.TrimSpace(text); text != "" && !slices.Contains(all, any(text)) {
			all = append(all, text)
		}
	}
	return all
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
