package plan

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestAPlanHasLimits(t *testing.T) {
	testkit.StatesLimit(t, "A plan", "%d tasks, %d MiB, and %d lines in a file", maxTasks, maxMiB, maxLines)
	for _, c := range []struct{ name, text, want string }{
		{"a.md", strings.Repeat("- [ ] A\n", maxTasks+1), "20000 tasks"},
		{"a.json", "[" + strings.Repeat("{},", maxTasks) + "{}]", "20000 tasks"},
		{"a.jsonl", strings.Repeat("{}\n", maxTasks+1), "20000 tasks"},
		{"a.md", strings.Repeat("\n", maxLines+1), "400000 lines"},
		{"a.md", strings.Repeat("a", maxMiB<<20+1), "16 MiB"},
	} {
		if _, err := Read(write(t, c.name, c.text)); err == nil || !strings.Contains(err.Error(), "larger than a plan may be, "+c.want+": split it") {
			t.Errorf("%s, over %s: %v", c.name, c.want, err)
		}
	}
	if w := testkit.Must(read(t, write(t, "a.md", strings.Repeat("- [ ] A\n", maxTasks))).Open(Selection{})); len(w.Tasks) != maxTasks {
		t.Errorf("a plan at the limit has %d tasks", len(w.Tasks))
	}
	for _, text := range []string{"- [ ] A" + strings.Repeat("\n", maxLines), "- [ ] A\n" + strings.Repeat("a", maxMiB<<20-8)} {
		if _, err := readSource(write(t, "a.md", text)); err != nil {
			t.Errorf("at the limit: %v", err)
		}
	}
}

// BenchmarkGrowth reads a plan, orders it, and ticks its first task.
func BenchmarkGrowth(b *testing.B) {
	for name, c := range map[string]struct{ head, each, tail string }{
		"boxes": {"", "- [ ] %d. Load\n  - Depends on: %d\n  - Verify: `make`\n", ""},
		"steps": {"## Task 1: Load\n", "- [ ] Step %d, after %d\n", ""},
		"prd":   {"[", `{"id": %d, "passes": false, "dependsOn": [%d]},`, "]"},
		"beads": {"", `{"id": "%d", "status": "open", "dependencies": [{"depends_on_id": "%d"}]}` + "\n", ""},
	} {
		b.Run(name, func(b *testing.B) {
			testkit.Growth(b, 200, func(b *testing.B, tasks int) func() {
				path, text := filepath.Join(b.TempDir(), "plan"), c.head
				for i := range tasks {
					text += fmt.Sprintf(c.each, i+1, i)
				}
				testkit.Write(b, path, text+c.tail, 0o644)
				return func() {
					p := testkit.Must(Read(path))
					testkit.Must(p.Open(Selection{Context: true}))
					p.Tasks[0].source.edited(p.Tasks[0].restate(Completed)...)
				}
			})
		})
	}
}

// BenchmarkSettle takes back the tick of every task.
func BenchmarkSettle(b *testing.B) {
	testkit.Growth(b, 200, func(b *testing.B, tasks int) func() {
		path, text := filepath.Join(b.TempDir(), "tasks.md"), ""
		for i := range tasks {
			text += fmt.Sprintf("- [ ] %d. Load\n", i+1)
		}
		testkit.Write(b, path, text, 0o644)
		accepted := Accepted{Work: testkit.Must(testkit.Must(Read(path)).Open(Selection{}))}
		return func() {
			testkit.Write(b, path, strings.ReplaceAll(text, "[ ]", "[x]"), 0o644)
			testkit.Must(accepted.Settle(nil))
		}
	})
}
