package plan

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const seeds = 500

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomMarkdown returns a plan, and for each line with a box whether a person would call it open.
// The words of line 7 end in "w7.".
func randomMarkdown(r *rand.Rand) (text string, boxes map[int]bool) {
	lines, boxes := []string{}, map[int]bool{}
	for range 1 + r.IntN(14) {
		n := len(lines) + 1
		words := fmt.Sprintf("w%d.", n)
		if r.IntN(3) == 0 {
			lines = append(lines, strings.Split(pick(r, "", "Prose.", "## Phase 2", "# Notes", fmt.Sprintf("### Task %d: Heading", n), "## Success criteria",
				fmt.Sprintf("### %d. Heading\n**Files:** a.go", n), "  **Done when**:", "**Group:**", "- A bullet", "***", "```sh\nmake\n```", "<!-- A remark -->"), "\n")...)
			continue
		}
		mark := pick(r, " ", " ", " ", "x", "x", "X", "-", "~", "/", "!", "", "  ", "WIP", "?")
		id := pick(r, "", "", "1.2 ", "T001 ", "3. ", "12 ", "**Step 1:** ", "[P] ")
		line := pick(r, "", "", "  ", "\t", "      ") + pick(r, "- ", "* ", "1. ") + "[" + mark + "] " + id + words
		if r.IntN(4) == 0 {
			mark = pick(r, " ", "x")
			line = fmt.Sprintf(pick(r, "### [%s] %s", "### 1. [%s] %s", "## Task 2: [%s] %s", "- T7 [%s] %s", "[%s] %s"), mark, words)
		} else if r.IntN(8) == 0 {
			mark, line = " ", fmt.Sprintf(pick(r, "> - [ ] %s", "| [ ] | %s |", "- ☐ %s", "Then [ ] %s"), words)
		}
		lines, boxes[n] = append(lines, line), strings.ToLower(mark) != "x"
	}
	return strings.Join(lines, "\n"), boxes
}

func parseText(t *testing.T, name, text string) *Plan {
	t.Helper()
	p, err := parse([]*source{newSource(name, []byte(text))}, false)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	p.describe()
	return p
}

func TestEveryBoxIsATaskAPartOfOneOrAWarning(t *testing.T) {
	for seed := range uint64(seeds) {
		text, boxes := randomMarkdown(rand.New(rand.NewPCG(seed, 0)))
		p := parseText(t, "plan.md", text)
		for n, open := range boxes {
			at := slices.IndexFunc(p.Tasks, func(t *Task) bool { return strings.Contains(t.Text, fmt.Sprintf("w%d.", n)) })
			warned := slices.ContainsFunc(p.PassedOver, func(w string) bool { return strings.HasPrefix(w, fmt.Sprintf("plan.md:%d:", n)) })
			switch {
			case warned:
			case at < 0:
				t.Fatalf("seed %d: line %d is dropped from:\n%s", seed, n, text)
			case open && p.Tasks[at].Done && !strings.Contains(p.Tasks[at].Text, "Done when") && !strings.Contains(text, "Success criteria"):
				t.Fatalf("seed %d: line %d is open, but reads as finished in:\n%s", seed, n, text)
			}
		}
	}
}

func TestATickFinishesItsTaskAndNoOther(t *testing.T) {
	for seed := range uint64(seeds) {
		r := rand.New(rand.NewPCG(seed, 1))
		text, _ := randomMarkdown(r)
		p := parseText(t, "plan.md", text)
		if len(p.Tasks) == 0 {
			continue
		}
		ticked := pick(r, p.Tasks...)
		after := parseText(t, "plan.md", applied(text, ticked.restate(Completed)))
		if !slices.EqualFunc(p.Tasks, after.Tasks, func(was, is *Task) bool { return is.Key == was.Key && is.Done == (was.Done || was == ticked) }) {
			t.Fatalf("seed %d: ticking %s gave %s from %s in:\n%s", seed, ticked.Key, sketch(after), sketch(p), text)
		}
	}
}

// randomStories returns a plan in JSON. Its open stories are titled "open1." and so on.
func randomStories(r *rand.Rand) (text string, open int) {
	var list func(depth int) []any
	list = func(depth int) (stories []any) {
		for i := range 1 + r.IntN(3) {
			story, done := map[string]any{"id": i + 1, "title": "Finished"}, r.IntN(2) == 0
			if !done {
				open++
				story["title"] = fmt.Sprintf("open%d.", open)
			}
			switch {
			case r.IntN(2) == 0:
				story[pick(r, "passes", "done", "completed")] = done
			case done:
				story["status"] = pick(r, "done", "Completed", "closed")
			default:
				story["status"] = pick(r, "pending", "To Do", "in-progress", "open")
			}
			if depth > 0 && r.IntN(4) == 0 {
				story[pick(r, "subtasks", "tasks")] = list(depth - 1)
			}
			stories = append(stories, story)
		}
		return stories
	}
	var root any = map[string]any{}
	if r.IntN(5) == 0 {
		root = list(1)
	} else {
		for _, at := range r.Perm(7)[:1+r.IntN(2)] {
			key := []string{"userStories", "stories", "tasks", "backlog", "phases", "master", "next"}[at]
			root.(map[string]any)[key] = map[string]func() any{
				"list":   func() any { return list(1) },
				"groups": func() any { return []any{map[string]any{"stories": list(1)}, map[string]any{"later": list(1)}} },
				"tag":    func() any { return map[string]any{"tasks": list(1)} },
			}[[]string{"list", "list", "list", "list", "groups", "tag", "tag"}[at]]()
		}
	}
	raw, _ := json.MarshalIndent(root, "", " ")
	return string(raw), open
}

func TestEveryStoryIsATaskAPartOfOneOrAWarning(t *testing.T) {
	for seed := range uint64(seeds) {
		text, open := randomStories(rand.New(rand.NewPCG(seed, 2)))
		p := parseText(t, "plan.json", text)
		for n := 1; n <= open; n++ {
			title := fmt.Sprintf("open%d.", n)
			line := 1 + strings.Count(text[:strings.Index(text, title)], "\n")
			runs := slices.ContainsFunc(p.Tasks, func(t *Task) bool { return !t.Done && strings.Contains(t.Text, title) || t.Phase == title })
			if !runs && !slices.ContainsFunc(p.PassedOver, func(w string) bool { return warnsOf(w, text, line) }) {
				t.Fatalf("seed %d: %s is dropped from:\n%s", seed, title, text)
			}
		}
	}
}

// warnsOf reports that a warning names the line on which an indented block that holds a line begins.
func warnsOf(warning, text string, line int) bool {
	var from int
	if _, err := fmt.Sscanf(warning, "plan.json:%d:", &from); err != nil || from > line {
		return false
	}
	lines := strings.Split(text, "\n")
	return !slices.ContainsFunc(lines[from:line], func(l string) bool { return indentOf(l) <= indentOf(lines[from-1]) })
}
