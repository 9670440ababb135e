package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ralph/ralph/internal/dev/testkit"
)

// unpack saves the files of a txtar text, and returns their folder.
func unpack(t *testing.T, text string) string {
	t.Helper()
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(strings.ReplaceAll(text, "´", "`"))), dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

// outcome says what a run would do with a plan.
func outcome(p *Plan) string {
	w := testkit.Must(p.Open(Selection{}))
	var words []string
	for _, t := range w.Tasks {
		words = append(words, t.Key)
	}
	for _, b := range w.Blocked {
		words = append(words, "blocked:"+b.Key)
	}
	for _, key := range w.Skipped {
		words = append(words, "skipped:"+key)
	}
	for _, warning := range w.PassedOver {
		words = append(words, "line:"+strings.Split(warning, ":")[1])
	}
	return fmt.Sprintf("%d/%d %s", w.Done, w.Total, strings.Join(words, " "))
}

func TestSamples(t *testing.T) {
	for name, c := range map[string]struct {
		outcome string
		// The first task to run has these.
		verify, files string
		text          []string
	}{
		"story-status.prd.json":      {outcome: "1/4 US-002 blocked:US-003 skipped:US-004", verify: "make lint && make test"},
		"number-before-box.md":       {outcome: "1/3 1 2", text: []string{"The last row is lost."}},
		"open-boxes-under-tick.md":   {outcome: "1/1 line:2 line:3"},
		"other-marks.md":             {outcome: "1/5 1.2 1.3 tidy-the-handler blocked:migrate-the-old-rows"},
		"step-bodies.md":             {outcome: "0/1 1", files: "price.py", text: []string{"cents(0.125)", "ROUND_HALF_UP", "pytest -q test_price.py"}},
		"steps-under-headings.md":    {outcome: "0/2 1 2", verify: "make test", files: "page.go", text: []string{"write tests for it"}},
		"optional-in-words.md":       {outcome: "0/3 1 skipped:2.1"},
		"run-prefix-verify.prd.json": {outcome: "0/1 S1", verify: "npm run lint && npm test"},
		"dep-inline.md":              {outcome: "0/2 T-02 T-01"},
		"leading-count.md":           {outcome: "0/2 write-the-loader 12-sample-files-are-committed"},
		"backlog-status":             {outcome: "0/1 task-1", text: []string{"As the title says."}},
		"backlog-completed":          {outcome: "1/2 task-2"},
		"top-level-array.prd.json":   {outcome: "1/3 T-002 3"},
		"taskmaster.tasks.json":      {outcome: "1/2 2"},
		"beads.issues.jsonl":         {outcome: "1/2 k-b2"},
	} {
		t.Run(name, func(t *testing.T) {
			p := read(t, filepath.Join("testdata", name))
			if got := outcome(p); got != c.outcome {
				t.Errorf("got  %s\nwant %s", got, c.outcome)
			}
			if len(p.Warnings) != len(p.PassedOver) {
				t.Errorf("warnings: %q", p.Warnings)
			}
			tasks := testkit.Must(p.Open(Selection{})).Tasks
			for _, first := range tasks[:min(1, len(tasks))] {
				if first.Verify != c.verify || first.VerifyRunnable != (c.verify != "") || strings.Join(first.Files, " ") != c.files {
					t.Errorf("Verify %q, runnable %t, files %q", first.Verify, first.VerifyRunnable, first.Files)
				}
				for _, want := range c.text {
					if !strings.Contains(first.Text, want) {
						t.Errorf("%q is not in the text:\n%s", want, first.Text)
					}
				}
			}
		})
	}
}

func TestBoxesAndWhatLooksLikeThem(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"marks":                {"- [] A\n- [ x] B\n- [✓] C\n- [TODO] D\n- [?] E\n- [cancelled] F\n[ ] G", "2/7 a d g blocked:e skipped:f"},
		"no marks":             {"- [P] is parallel\n- [1] A footnote\n- [docs](u)\n- [US1] story\n- [*][ref]\n- T1 [P] tagged\n\nUse ´- [ ]´.\n- [ ] A", "0/1 a"},
		"odd bullets":          {"- [ ] A\n– [ ] B\n◦ [x] C\n— a remark", "1/3 a b"},
		"odd boxes":            {"- [ ] A\n- \\[ \\] B\n- ［ ］ C\n☐ D\n\nWrite \\[ \\] for a box.", "0/1 a line:2 line:3 line:4"},
		"a conflict":           {"<<<<<<< HEAD\n- [ ] A\n=======\n- [ ] B\n>>>>>>> b\n```\n<<<<<<< a sample\n```", "0/2 a b line:1"},
		"UTF-16 added":         {"- [ ] A\x00\n-\x00 \x00[\x00 \x00]\x00 \x00B\x00\n\x00", "0/1 a line:2"},
		"semicolons":           {"- [ ] 1. A\n  - Depends on: 2; 3\n- [ ] 2. B (depends on task 4; 5)\n- [ ] 3. C\n- [ ] 4. D\n- [ ] 5. E", "0/5 4 5 2 3 1"},
		"a second clause":      {"- [ ] T1 A (depends on T2; T3 may run beside it)\n- [ ] T2 B\n- [ ] T3 C", "0/3 T2 T1 T3"},
		"wide commas":          {"- [ ] 1. A\n  - Depends on：2、3，4\n- [ ] 2. B\n- [ ] 3. C\n- [ ] 4. D", "0/4 2 3 4 1"},
		"a letter":             {"- [o] A\n- [ ] B", "0/1 b line:1"},
		"ids before boxes":     {"- T001 [ ] A\n- **T002** [x] B\n3. [ ] C", "1/3 T001 c"},
		"table and quote":      {"- [x] A\n\n| [ ] | B |\n| [x] | C |\n\n> - [ ] D", "1/1 line:3 line:6"},
		"under a bullet":       {"- [x] A\n\n## Later\n\n- Server\n  - [ ] B\n  - [ ] C", "1/3 b c"},
		"met criteria":         {"- [x] 1. A\n  - Done when:\n    - [ ] It is quick", "1/1 "},
		"front matter":         {"---\ntitle: A\nchecks:\n- [ ] No\nnotes: |\n  - [ ] No\n---\n- [ ] B", "0/1 b"},
		"counts":               {"- [ ] 3 retries are made\n- [ ] 4 CSV files load\n- [ ] Ship", "0/3 3-retries-are-made 4-csv-files-load ship"},
		"bare ids":             {"- [ ] 1 add it\n- [ ] 2 test it", "0/2 1 2"},
		"a gap in bare ids":    {"- [ ] 1 add it\n- [ ] 3 ship it\n  - Depends on: 4\n- [ ] 4 test it", "0/3 1 4 3"},
		"optional":             {"- [ ] Optional: A\n- [ ] B (optional)\n- [ ] Optional fields load\n- [ ] Add an (optional) flag", "0/4 optional-fields-load add-an-optional-flag skipped:optional-a skipped:b-optional"},
		"half the steps":       {"## Task 1: A\n- [x] a\n## Task 2: B\n- [x] a\n  - [ ] b\n## Success criteria\n- [ ] Quick", "1/3 2 skipped:quick line:7"},
		"a checklist":          {"## Task 1: A\n- [ ] a\n## Review checklist\n- [ ] B\n- [ ] C\n## Extra\n- [ ] D", "0/4 1 d skipped:b skipped:c line:4"},
		"a heading, no step":   {"### Task 1: A\n- [x] a\n### Task 2: B\nProse.\n### Task 3: C ✅", "2/3 2"},
		"steps, no boxes":      {"### Task 1: A\n**Step 1: Test**\n### Task 2: B\n**Step 1: Test**", "0/2 1 2"},
		"a blocked step":       {"## Task 1: A\n- [ ] a\n- [!] ask first\n## Task 2: B\n- [-] b", "0/2 2 blocked:1"},
		"boxes with fields":    {"## Task 1: A\n- [ ] B\n  - **Verify**: ´make b´\n- [ ] C", "0/2 b c"},
		"a step's field":       {"## Task 1: A\n- [ ] **Step 1: B**\n  Verify: it fails\n## Task 2: C\n- [ ] D\n\n**Verify**: ´make´", "0/2 1 2"},
		"numbered, with files": {"## Design\n### 1. Why\n## Tasks\n### 1. A\n**Files:**\n- ´a.go´\n\n- [x] a\n- [x] Test\n### 2. B\n- [x] b\n- [ ] Test", "1/2 2"},
		"numbered groups":      {"## 1. Back end\n- [ ] A\n  - Files: a.go\n- [ ] B\n## 2. Front end\nFiles: c.js\n- [ ] 2.1 C", "0/3 a b 2.1"},
		"a heading's tasks":    {"## Task 1: A\n- [ ] 1.1 B\n- [ ] 1.2 C\n## Task list\n- [ ] D", "0/3 1.1 1.2 d"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outcome(read(t, write(t, "plan.md", c.text))); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

const taskMaster = `-- .taskmaster/tasks/tasks.json --
{"master": {"tasks": [
  {"id": 1, "title": "A", "status": "pending", "priority": "low", "details": "Keep it small", "subtasks": [
    {"id": 1, "title": "B", "status": "pending", "dependencies": [2]},
    {"id": 2, "title": "C", "status": "in-progress", "dependencies": ["2.1"]},
    {"id": 3, "title": "D", "status": "cancelled"}]},
  {"id": 2, "title": "E", "status": "pending", "subtasks": [{"id": 1, "title": "F", "status": "done", "parentTask": {"id": 2, "status": "pending"}}]},
  {"id": 3, "title": "G", "status": "deferred", "subtasks": [{"id": 1, "title": "H", "status": "pending"}]},
  {"id": 4, "title": "I", "status": "pending", "priority": "high"}]},
 "next": {"tasks": [{"id": 7, "title": "J", "status": "pending"}]}}
`

const beads = `-- .beads/issues.jsonl --
{"id":"k-1.1","title":"B","status":"open","priority":2,"dependencies":[{"depends_on_id":"k-1","type":"parent-child"},{"depends_on_id":"k-9","type":"blocks"}]}
{"id":"k-1","title":"A","status":"open","priority":1,"issue_type":"epic"}
{"id":"k-2","title":"C","status":"open","priority":0,"dependencies":[{"depends_on_id":"k-1","type":"blocks"},{"depends_on_id":"k-3","type":"related"}]}
{"id":"k-3","title":"D","status":"deferred","priority":0}
{"id":"k-4","title":"E","status":"open","issue_type":"message"}
{"_type":"memory","key":"a"}
{"id":"k-9","title":"F","status":"tombstone"}
`

const backlog = `-- backlog/config.yml --
statuses: [Inbox, Building, Shipped]
-- backlog/tasks/app-1 - Parent.md --
---
id: APP-1
status: Inbox
---
-- backlog/tasks/app-1.1 - Add---force.md --
---
id: APP-1.1
status: Building
parent_task_id: APP-1
dependencies: [task-3]
---
-- backlog/tasks/app-2 - Fax.md --
---
id: APP-2
status: Won't Do
---
-- backlog/completed/app-3 - First.md --
---
id: APP-3
status: Shipped
---
`

// subtasksOf gives Task Master's task 3, and a task 2 after it.
func subtasksOf(status, subtasks string) string {
	return "-- a.json --\n" + `{"tasks": [{"id": 3, "status": "` + status + `", "subtasks": [` + subtasks + `]}, {"id": 2}]}`
}

func TestAnEmptyPlanNamesWhatWasNotRead(t *testing.T) {
	for text, want := range map[string]string{
		`{"master": {"tasks": []}, "next": {"tasks": [{"id": 1, "status": "pending"}]}}`: `the tag "next" has open tasks`,
		"# Shop\n| [ ] | Sell seeds |":       ":2: this box is not read as a task",
		"```markdown\n- [ ] Sell seeds\n```": ":2: this box is in a code block",
	} {
		if _, err := Read(write(t, "plan", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBrokenJSONNamesItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"```json\n[]\n```":     ":1: not valid JSON: this is a Markdown fence",
		"[\n{“id”: 1}]":        ":2: not valid JSON: '“' stands outside a string",
		"[\n\u00a0{}]":         `:2: not valid JSON: '\u00a0' stands outside a string`,
		"[\n<<<<<<< HEAD\n{}]": ":2: not valid JSON: a merge conflict begins here",
		"[\x00{\x00}\x00]\x00": ":1: not valid JSON: this line has NUL bytes",
		`[{"title": "café`:     ":1: not valid JSON: unexpected end",
	} {
		if _, err := Read(write(t, "prd.json", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOtherToolsPlans(t *testing.T) {
	for name, c := range map[string]struct{ files, path, want string }{
		"Task Master":     {taskMaster, ".taskmaster", "1/9 4 1.2 1.1 blocked:3.1 skipped:1.3 line:9"},
		"its tag":         {taskMaster + "-- .taskmaster/state.json --\n{\"currentTag\": \"next\"}", ".taskmaster", "0/1 7 line:1"},
		"a tag in UTF-16": {taskMaster + "-- .taskmaster/state.json --\n\xfe\xff\x00" + strings.Join(strings.Split("{\"currentTag\": \"next\"}\n", ""), "\x00"), ".taskmaster", "0/1 7 line:1"},
		"a stray byte":    {strings.Replace(backlog, "statuses:", "project_name: Caf\xe9\nstatuses:", 1), "backlog", "1/4 APP-1.1 APP-1 skipped:APP-2"},
		"beads":           {beads, ".beads", "0/5 k-1.1 k-2 blocked:k-3 skipped:k-4"},
		"Backlog.md":      {backlog, "backlog", "1/4 APP-1.1 APP-1 skipped:APP-2"},
		"no sibling":      {subtasksOf("pending", `{"id": 1, "dependencies": [2]}, {"id": 3, "dependencies": [3]}`), "a.json", "0/4 2 3.1 3.3"},
		"in review":       {subtasksOf("review", `{"id": 1, "status": "done"}`), "a.json", "1/3 2 blocked:3"},
		"odd words":       {"-- a.json --\n" + `[{"passes": false, "status": "failing"}, {"passes": false, "status": "On Hold"}, {"status": "failing"}, {"status": "✅ Done"}]`, "a.json", "1/4 1 blocked:2 blocked:3"},
		"a decision":      {"-- ADR-1 - Storage.md --\nStatus: accepted\n-- tasks.md --\n- [ ] 1. A", ".", "0/1 1"},
		"a ticket":        {"-- SHOP-12 - Login.md --\nStatus: Draft\n- [ ] A\n- [ ] B", "SHOP-12 - Login.md", "0/2 a b"},
		"phases":          {`-- a.json --` + "\n" + `{"phases": [{"tasks": [{"id": "A", "done": true}]}, {"tasks": [{"id": "B", "done": false}]}]}`, "a.json", "1/2 B"},
		"two lists":       {`-- a.json --` + "\n" + `{"stories": [{"id": "A", "passes": true}], "later": [{"id": "B", "passes": false}]}`, "a.json", "1/1 line:1"},
		"a flag wins":     {`-- a.json --` + "\n" + `[{"id": "A", "passes": true, "status": "open"}, {"id": "B", "passes": false, "status": "done"}]`, "a.json", "1/2 B"},
		"a list":          {"-- task-list.md --\n---\nstatus: draft\n---\n- [ ] A\n- [ ] B", "task-list.md", "0/2 a b"},
		"its folder":      {"-- task-list.md --\n- [ ] A\n- [ ] B", ".", "0/2 a b"},
		"notes":           {"-- task-notes.md --\n- [ ] Ask\n-- tasks.md --\n- [ ] 1. A", ".", "0/1 1"},
		"one task":        {"-- task-login.md --\n# Login\n## Acceptance Criteria\n- [ ] A\n- [ ] B", "task-login.md", "0/1 task-login"},
		"its steps":       {"-- TASK-7.md --\n---\nstatus: pending\n---\n- [ ] A\n- [ ] B", "TASK-7.md", "0/1 TASK-7"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outcome(read(t, filepath.Join(unpack(t, c.files), c.path))); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestAMarkIsInThePlansOwnWords(t *testing.T) {
	// Each file has ‹one|two|three› where its task goes from pending to in progress, to completed, and back.
	for name, c := range map[string]struct{ file, key, text string }{
		"Backlog.md":  {"tasks/task-1 - A.md", "1", "---\nid: task-1\nstatus: ‹To Do|In Progress|Done›\n---\n- [ ] #1 A\n"},
		"its names":   {"tasks/TASK-1 - A.md", "1", "---\nid: TASK-1\nstatus: ‹pending|in_progress|completed›\n---\n"},
		"Task Master": {"tasks.json", "1.1", `{"master": {"tasks": [{"id": 1, "status": "pending", "subtasks": [{"id": 1, "status": "‹pending|in-progress|done›"}]}]}}`},
		"beads":       {"issues.jsonl", "k-2", "{\"id\":\"k-1\"}\r\n {\"id\":\"k-2\",\"status\":\"‹open|in_progress|closed›\"}\r\n"},
		"an array":    {"a.json", "B", ` [{"id": "A", "status": "Complete"}, {"id": "B", "status": "‹Todo|In Progress|Complete›"}, {"status": "Todo"}]`},
		"gates":       {"a.json", "A", `{"qualityGates": [], "stories": [{"id": "A", "status": "‹open|in_progress|done›"}]}`},
		"both":        {"a.json", "A", `[{"id": "A", "status": "‹pending|in_progress|done›", "passes": ‹false|false|true›}]`},
		"a flag":      {"a.json", "A", `[{"id": "A", "done": ‹false|false|true›}]`},
		"steps":       {"a.md", "2", "### Task 1: A\n- [X] a\n### Task 2: B\n- [‹ | |X›] b\n  - [‹ | |X›] c\n```\n- [ ] d\n```\n### Task 3: C\n- [ ] e\n"},
		"no steps":    {"a.md", "2", "### Task 1: A\r\n- [ ] a\r\n### Task 2: B‹|| [x]›\r\n"},
		"a heading":   {"a.md", "2", "### Task 2: [‹ |-|x›] B\n"},
	} {
		t.Run(name, func(t *testing.T) {
			at := func(stage int) string {
				return regexp.MustCompile(`‹(.*?)\|(.*?)\|(.*?)›`).ReplaceAllString(c.text, fmt.Sprintf("${%d}", stage+1))
			}
			path := filepath.Join(unpack(t, "-- "+c.file+" --\n"), c.file)
			if err := os.WriteFile(path, []byte(at(0)), 0o644); err != nil {
				t.Fatal(err)
			}
			for _, stage := range []int{1, 2, 0} {
				_, err := Advance(path, c.key, mainStages[stage], "", nil)
				if got := string(testkit.Must(os.ReadFile(path))); err != nil || got != at(stage) {
					t.Errorf("%s: %v\ngot  %q\nwant %q", mainStages[stage], err, got, at(stage))
				}
			}
		})
	}
}

func TestABoardsColumnsAreItsWords(t *testing.T) {
	dir := filepath.Join(unpack(t, backlog), "backlog")
	for _, step := range [][2]string{{InProgress, "Building"}, {"done", "Shipped"}, {Pending, "Inbox"}} {
		if got, want := string(mark(t, dir, "APP-1", step[0])), "---\nid: APP-1\nstatus: "+step[1]+"\n---\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAClosedIssueHasTheTimesThatBeadsAsksFor(t *testing.T) {
	path := write(t, "issues.jsonl", `{"id":"k-1","status":"open","updated_at":"2001-01-01T00:00:00Z","notes":"a"}`)
	recent := regexp.MustCompile(`"20[2-9]\d-\d\d-\d\dT[\d:]{8}Z"`)
	for _, step := range [][2]string{
		{Completed, `{"id":"k-1","status":"closed","updated_at":NOW,"closed_at":NOW,"notes":"a"}`},
		{Pending, `{"id":"k-1","status":"open","updated_at":NOW,"notes":"a"}`},
	} {
		if got := recent.ReplaceAllString(string(mark(t, path, "k-1", step[0])), "NOW"); got != step[1] {
			t.Errorf("got  %s\nwant %s", got, step[1])
		}
	}
}

func TestOnlyMarkWithBoxesTicksTheBoxesBelow(t *testing.T) {
	const text = "- [%s] 1. A\n  - [%s] a step\n  - Done when:\n    - [ ] it holds\n"
	path := write(t, "tasks.md", fmt.Sprintf(text, " ", " "))
	if got := string(mark(t, path, "1", Completed)); got != fmt.Sprintf(text, "x", " ") {
		t.Errorf("Mark gave %q", got)
	}
	mark(t, path, "1", Pending)
	testkit.Must(Mark(path, "1", Completed, true))
	if got := string(testkit.Must(os.ReadFile(path))); got != fmt.Sprintf(text, "x", "x") {
		t.Errorf("with boxes, Mark gave %q", got)
	}
}

func TestEachWordOfAPlanHasOnePlace(t *testing.T) {
	const text = "# Shop\nGoal.\n## Phase 1\nIntro.\n- [ ] 1. Parent\n  Its note.\n  - [ ] 1.1 A\n\nLoose prose.\n\n**Server:**\n- [ ] 2. B\n" +
		"### Checkpoint\nIt builds.\n## Notes\nUse cents.\n"
	p := read(t, write(t, "tasks.md", text))
	const phase = "## Phase 1\nIntro.\n\n### Checkpoint\nIt builds.\n\n"
	for got, want := range map[string]string{
		p.Tasks[1].Text:              "- [ ] 1.1 A\n\nLoose prose.",
		p.Tasks[1].context():         phase + "- [ ] 1. Parent\n  Its note.",
		p.Tasks[2].context():         phase + "**Server:**",
		Background("tasks.md", text): "# Shop\nGoal.\n\n## Notes\nUse cents.\n\nThe plan's tasks are not repeated here. They are in tasks.md.",
		Background("goal.md", "Go."): "Go.",
	} {
		if got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestAPlansChecksAreThoseThatAreCommands(t *testing.T) {
	p := read(t, write(t, "plan.md", "## Overview\n### Validation Commands\n- ´golangci-lint run´ - the linter\n- Look at the page\n´´´sh\nmake test\n´´´\n"+
		"## Work\n- [ ] 1. A\n- [ ] 2. B\n  - Verify: ´make b´\n"))
	a, b := p.Tasks[0], p.Tasks[1]
	got := fmt.Sprintf("%q %t %q|%q %t %q|%d", a.Verify, a.VerifyShared, a.Checks, b.Verify, b.VerifyShared, b.Checks, len(p.Warnings))
	if want := `"golangci-lint run && make test" true []|"make b" false ["golangci-lint run" "make test"]|1`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestContentTellsAPlanFromAGoal(t *testing.T) {
	for text, want := range map[string]bool{
		"- [ ] Add the form\n- [ ] Store it":                       true,
		"# Shop\nSell seeds.\n## Features\n- [ ] List\n- [ ] Pay":  true,
		"Notes.\n- [x] List\n- [ ] Pay":                            true,
		"## Tasks\n- [ ] List":                                     true,
		"Sell seeds.\n- [ ] It is quick\n- [ ] It is safe":         false,
		"# Shop\n## Acceptance criteria\n- [ ] Quick\n- [ ] Safe":  false,
		"# Shop\nWhen it is done it must:\n- [ ] Load\n- [ ] Save": false,
		"# Shop\n## Task 1: Sell seeds\nIn bags.":                  false,
	} {
		path := write(t, "PRD.md", text)
		if s := testkit.Must(SpecRoots{"specs"}.Find(SpecQuery{File: path, Goal: "Shop"})); s.HasPlan != want {
			t.Errorf("%q: got %+v", text, s)
		}
	}
}
