package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// write saves a plan, in whose text ´ stands for a backtick.
func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "´", "`")), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) *Plan {
	t.Helper()
	p, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// sketch gives each task as "key title" and what else is set, joined by "|".
func sketch(p *Plan) string {
	var tasks []string
	for _, t := range p.Tasks {
		words := []string{t.Key, t.Title}
		for _, flag := range []struct {
			set  bool
			word string
		}{
			{t.Status != Pending, t.Status}, {t.Optional, "optional"}, {t.Parallel, "P"}, {t.Checkpoint, "V"},
			{t.Parent != "", "in " + t.Parent}, {len(t.DependsOn) > 0, fmt.Sprint("after", t.DependsOn)},
		} {
			if flag.set {
				words = append(words, flag.word)
			}
		}
		tasks = append(tasks, strings.Join(words, " "))
	}
	return strings.Join(tasks, "|")
}

func TestMarkdownShapes(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"bullets":        {"* [ ] 1.1 A\n+ [X] 1.2 B\n3. [-] 1.3 C\n-\t[~]\t1.4 D\n", "1.1 A|1.2 B completed|1.3 C in_progress|1.4 D queued"},
		"dressed ids":    {"- [ ] **T001** [P] A\n- [ ] ´T002´ — B\n- [ ] **1.1. C**\n- [ ] [T004]: D\n- [ ] Task 5: E\n- [ ] **T006 [P]** F", "T001 A P|T002 B|1.1 C|T004 D|5 E|T006 F P"},
		"odd ids":        {"- [ ] 4.3e A\n- [ ] VE1 B\n- [ ] VF C\n- [ ] 1.X D\n- [ ] 2FA login\n- [ ] E2E run", "4.3e A|VE1 B|VF C|1.X D|2fa-login 2FA login|e2e-run E2E run"},
		"tags":           {"- [ ] T1 [US1][P] A\n- [ ] T2 [P] [VERIFY] B\n- [ ] T3 [P] C [SEQUENTIAL]\n- [ ] [P] T4 D\n- [ ] T5 Explain [P] here\n- [ ] 4.1 V4 [VERIFY] F", "T1 A P|T2 B V|T3 C|T4 D P|T5 Explain [P] here|4.1 V4 [VERIFY] F V"},
		"optional":       {"- [ ]* 1. A\n  - [ ] 1.1 B\n- [ ]\\* 2. C\n- [ ] 3.1* D", "1 A optional|1.1 B optional in 1|2 C optional|3.1 D optional"},
		"deep":           {"- [ ] 1. A\n\n        - [ ] 1.1 B\n\n\t\t\t- [ ] 1.1.1 C", "1 A|1.1 B in 1|1.1.1 C in 1.1"},
		"all indented":   {"Plan:\n\n    - [ ] One\n    - [x] Two", "one One|two Two completed"},
		"flat subtasks":  {"- [ ] 2. A\n- [ ] 2.1 B\n  - **Verify**: ´true´\n- [ ] 2.1.1 [FIX 2.1] C", "2 A|2.1 B in 2|2.1.1 C"},
		"headings":       {"### [ ] 1. A\n- [x] 1.1 B\n### - [ ] 2. C\n## Notes\n", "1 A|1.1 B completed in 1|2 C"},
		"not checkboxes": {"- [P] means parallel\n- [x](http://a) link\n> - [ ] 9 quoted\n- [ ] 1 A", "1 A"},
		"fences":         {"´´´\n- [ ] 9 No\n´´´\n- [ ] 1 A\n\n        ~~~md\n        - [ ] 1.9 No\n        ~~~\n- [ ] 2 B\n  ´´´sh\n- [ ] 8 No\n  ´´´\n- [ ] 3 C", "1 A|2 B|3 C"},
		"unclosed fence": {"- [ ] 1 A\n  ´´´sh\n  a\n- [ ] 2 B\n  ´´´sh\n  b\n  ´´´\n- [ ] 3 C", "1 A|2 B|3 C"},
		"comments":       {"<!--\n- [ ] 9 No\n-->\n<details>\n- [ ] 1 A <!-- id: 1 -->\n<!-- - [ ] 8 No -->\n- [ ] 2 B", "1 A|2 B"},
		"rules":          {"---\nGoal: x\n- [ ] 1 A\n---\n- [ ] 2 B", "1 A|2 B"},
		"criteria":       {"- [ ] 1. A\n  - [ ] 3 retries\n  - [ ] AC-1 holds\n  - [ ] S3 works\n  - **Acceptance Criteria**:\n    - [ ] 1.1 No\n  - [ ] 1.2 B", "1 A|1.2 B in 1"},
		"outer criteria": {"- [ ] T1 A\n\n**Acceptance Criteria**:\n- [ ] Fast\n- [ ] Safe\n\n- [ ] T2 B\n- [ ] Ship", "T1 A|fast Fast optional|safe Safe optional|T2 B|ship Ship"},
		"after criteria": {"- [ ] One\nAcceptance:\n- [ ] Two\n- [ ] 3. C\n  Done when:\n  - [ ] 3.1 D\n- [ ] Four", "one One|two Two|3 C|3.1 D in 3|four Four"},
		"duplicates":     {"- [ ] 1 A\n- [ ] 1 B\n- [ ] 2 C\n  - Depends on: 1", "1#1 A|1#2 B|2 C after[1#1 1#2]"},
		"dependencies": {
			"- [ ] T1 A\n- [ ] T2 B, does not depend on T1\n- [ ] T3 C\n  (depends on T1 and ´T2´)\n- [ ] T4 D\n  - _Depends: T1-T3_\n- [ ] T5 E\n  - **Dependencies**: serde, T9",
			"T1 A|T2 B, does not depend on T1|T3 C after[T1 T2]|T4 D after[T1 T2 T3]|T5 E",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := sketch(read(t, write(t, "tasks.md", c.text))); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestVerify(t *testing.T) {
	for field, want := range map[string]string{
		"- **Verify**: ´go test ./...´":                                  "go test ./...",
		"**Verify:** ´´echo ´date´ ´´\n  **Commit**: x":                  "echo `date`",
		"Verify: test -f a.txt":                                          "test -f a.txt",
		"- **Verify**: grep -q 'the end' a.txt":                          "grep -q 'the end' a.txt",
		"- **Verify**: Run ´a b´ and ´c´ (from the root)":                "a b && c",
		"- **Verify**: ´make lint´ passes\n  - _Requirements: 1_":        "make lint",
		"- **Verify**:\n    - ´cd a; b´\n    - ´c´":                      "set -e\n(\ncd a; b\n)\n(\nc\n)",
		"- **Verify**:\n    ´´´bash\n    a\n    # Note\n     b\n    ´´´": "set -e\na\n# Note\n b",
		"- **Verify**: ´´´sh\n    a\n    ´´´\n  - **Commit**: x":         "a",
		"- **Do**:\n    1. Verify: ´no´\n  - **Verify**: ´yes´":          "yes",
		"- **Verify**: ´grep -c old a.txt´ returns 0":                    "",
		"- **Verify**: ´go test´ (should fail)":                          "",
		"- **Verify**: make sure it loads":                               "",
		"- **Verify**: npm test passes":                                  "",
		"- **Verify**: Manual, see ´design.md´":                          "",
		"- **Verify**: ´a.test.ts´ passes":                               "",
		"- **Verify**: ´curl localhost:{{port}}´":                        "",
		"- **Verify**:\n    ´´´json\n    {}\n    ´´´":                    "",
	} {
		task := read(t, write(t, "tasks.md", "- [ ] 1.1 A\n  "+field+"\n- [ ] 1.2 B\n")).Tasks[0]
		if task.VerifyRunnable != (want != "") || task.Verify == "" || want != "" && task.Verify != want {
			t.Errorf("%q: got %q, runnable %v; want %q", field, task.Verify, task.VerifyRunnable, want)
		}
	}
}

func TestCommit(t *testing.T) {
	for text, want := range map[string]string{
		"`fix: a` (only if fixes needed)": "fix: a",
		"feat(x): b (part 1)":             "feat(x): b (part 1)",
		"`feat: add `x` flag`":            "feat: add `x` flag",
		`"chore: c" (if needed)`:          "chore: c",
		"None (checks only)":              "",
		"`none`":                          "",
	} {
		if got, none := readCommit(text); got != want || none != (want == "") {
			t.Errorf("%q: got %q, none %v; want %q", text, got, none, want)
		}
	}
}

func TestStoryShapes(t *testing.T) {
	p := read(t, write(t, "prd.json", `{"user_stories": [ // hand-written
		{"id": 1, "title": "A", "passes": "true", "acceptance": "One"},
		{"id": 1.10, "name": "B", "depends_on": [1], "priority": "P1", "acceptanceCriteria": [{"text": "Two"}]},
		{"title": "C", "Dependencies": "1, 1.10", "blocked": true, "passes": null},
		{"id": "US-004", "title": "D", "dependsOn": ["none"], "parallel": true},
	]}`))
	if got, want := sketch(p), "1 A completed|1.10 B after[1]|3 C blocked after[1 1.10]|US-004 D P"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	got := fmt.Sprint(p.Tasks[0].Acceptance, p.Tasks[1].Acceptance, *p.Tasks[1].Priority, p.Tasks[1].Line)
	if diff := cmp.Diff("[One] [Two] 1 3", got); diff != "" {
		t.Error(diff)
	}
}

func TestAParentWithACheckRunsAfterItsSubtasks(t *testing.T) {
	work, err := read(t, write(t, "tasks.md", "- [ ] 1. A\n  - **Verify**: ´make´\n  - [ ] 1.1 B\n")).Open(Selection{})
	if err != nil || len(work.Tasks) != 2 || fmt.Sprint(work.Tasks[1].Verify, work.Tasks[1].DependsOn) != "make[1.1]" {
		t.Errorf("got %+v, %v", work, err)
	}
}

func TestFiles(t *testing.T) {
	got := readFiles([]string{"`a.go` - add `Flag`", "`b.go`, `Makefile` (uses `go`)", "c.go (new), d.go — and `e`", "None (checks only)", "All changed files"})
	if diff := cmp.Diff([]string{"a.go", "b.go", "Makefile", "c.go", "d.go"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestKindSaysWhetherATaskAddsBehaviour(t *testing.T) {
	for kind, want := range map[string]bool{
		"refactor": true, "Refactoring": true, "´docs´ only": true, "removal": true, "behaviour": false, "docstring parser": false, "": false,
	} {
		for name, text := range map[string]string{
			"tasks.md":    "- [ ] 1. Tidy\n  - **Kind**: " + kind + "\n",
			"prd.json":    `{"stories": [{"title": "Tidy", "kind": "` + kind + `"}]}`,
			"TASK-001.md": "---\nkind: " + kind + "\n---\n# Tidy\n",
		} {
			if got := read(t, write(t, name, text)).Tasks[0].Preserves; got != want {
				t.Errorf("in %s, the kind %q gives %t", name, kind, got)
			}
		}
	}
}
