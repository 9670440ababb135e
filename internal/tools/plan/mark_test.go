package plan

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/text/lists"
)

func mark(t *testing.T, path, key, status string) []byte {
	t.Helper()
	change, err := Mark(path, key, status, false)
	if err != nil {
		t.Fatal(err)
	}
	raw, err := os.ReadFile(change.File)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func TestMarkChangesOnlyItsOwnBytes(t *testing.T) {
	encodings := []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for _, c := range []struct{ name, before, after string }{
		{"tasks.md", "# Café €\n- [X] 1 é\n- [ ] 2 [ ] b", "# Café €\n- [X] 1 é\n- [X] 2 [ ] b"},
		{"prd.json", "\n {\"é\":1,\"stories\":[{\"id\":2,\n\"passes\" :false}]}", "\n {\"é\":1,\"stories\":[{\"id\":2,\n\"passes\" :true}]}"},
		{"prd.json", "{\"stories\":[{\n\t\"id\":2\n}]}", "{\"stories\":[{\n\t\"passes\": true,\n\t\"id\":2\n}]}"},
		{"TASK-002.md", "---\ntitle: é: b\nstatus: 'Pending' # c\n---\nstatus: x\n", "---\ntitle: é: b\nstatus: 'Completed' # c\n---\nstatus: x\n"},
		{"TASK-002.md", "# é\n\n**Status**: pending\n", "# é\n\n**Status**: completed\n"},
	} {
		for _, enc := range encodings {
			for _, eol := range []string{"\n", "\r\n", "\r"} {
				save := func(text string) string {
					saved, _ := enc.NewEncoder().String(strings.ReplaceAll(text, "\n", eol))
					return saved
				}
				if eol == "\r" && strings.Contains(c.after, "\t") {
					continue // An inserted line ends in LF, which JSON takes alike.
				}
				path := write(t, c.name, save(c.before))
				if got := string(mark(t, path, "2", Completed)); got != save(c.after) {
					t.Errorf("%v: marked %q, want %q", enc, got, save(c.after))
				}
				if got := string(mark(t, path, "2", Pending)); got != save(c.before) {
					t.Errorf("%v: unmarked %q, want %q", enc, got, save(c.before))
				}
			}
		}
	}
}

func TestAStrayByteHarmsNoOtherAndOutlivesAMark(t *testing.T) {
	for _, lead := range []string{"", "\ufeff"} {
		for name, text := range map[string]string{
			"tasks.md":  "# \x92\n- [ ] 1 A\xe6\x97\n- [%s] 2 Café\x92s\n\xff",
			"prd.json":  "{\"a\":\"\x92\",\"stories\":[{\"id\":2,\"title\":\"Café\x92s\",\"passes\":%s,\"b\":\"\xff\"}]}",
			"TASK-2.md": "---\ntitle: Café\x92s\nstatus: %s # \x92\n---\n\xff",
		} {
			states := map[string][2]string{"tasks.md": {" ", "x"}, "prd.json": {"false", "true"}, "TASK-2.md": {Pending, Completed}}[name]
			path := write(t, name, lead+fmt.Sprintf(text, states[0]))
			if got, want := string(mark(t, path, "2", Completed)), lead+fmt.Sprintf(text, states[1]); got != want {
				t.Errorf("marked %q, want %q", got, want)
			}
			if task := testkit.Must(read(t, path).find("2")); task.Title != "Café\uFFFDs" || !task.Done {
				t.Errorf("%s: read %q, %s", name, task.Title, task.Status)
			}
		}
	}
}

func TestProgressKeepsStrayBytesAmongItsChanges(t *testing.T) {
	const before = "# P\r\n## Completed Tasks\r\n## Current Task\r\ncaf\xe9\r\n## Learnings\r\n## Next\r\n"
	path := write(t, ".progress.md", before)
	g := testkit.Must(ReadProgress(path))
	g.Complete(read(t, write(t, "tasks.md", "- [x] 1 €\n")), nil)
	g.Learn("日本")
	want := strings.NewReplacer("Tasks\r\n", "Tasks\r\n- [x] 1 €\r\n", "Learnings\r\n", "Learnings\r\n- 日本\r\n").Replace(before)
	if err := g.Save(); err != nil || string(testkit.Must(os.ReadFile(path))) != want {
		t.Errorf("saved %q, %v; want %q", testkit.Must(os.ReadFile(path)), err, want)
	}
}

func TestMarkAddsAStatus(t *testing.T) {
	for before, want := range map[string]string{
		"# A\n":                     "---\nstatus: completed\n---\n# A\n",
		"---\ntitle: A\n---\n":      "---\nstatus: completed\ntitle: A\n---\n",
		"---\nstatus:\na: b\n---":   "---\nstatus: completed\na: b\n---",
		"---\nstatus: # new\n---":   "---\nstatus: completed # new\n---",
		"---\nstatus: ' new '\n---": "---\nstatus: ' completed '\n---",
		"Status: ready for review.": "Status: completed.",
		"---\nstatus: To Do\n---":   "---\nstatus: Completed\n---",
		"---\nstatus:\n  new\n---":  "---\nstatus:\n  completed\n---",
	} {
		if got := string(mark(t, write(t, "TASK-1.md", before), "TASK-1", Completed)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestForeignFrontMatterGivesItsStatusAndAWarning(t *testing.T) {
	for _, form := range []string{
		"+++\r\ntitle = \"A\"\r\nstatus = \"%s\"\r\n+++\r\n# A\r\n",
		"---\n  review:\n    status: blocked\n  status: %s\n---\n# A\n",
		"\t---\n\tstatus: %s # why\n\t---\n\t# A\n",
	} {
		path := write(t, "TASK-1.md", fmt.Sprintf(form, Completed))
		if p := read(t, path); !p.Tasks[0].Done || !strings.Contains(fmt.Sprint(p.Warnings), "only the status is read") {
			t.Errorf("%q is %s, with the warnings %q", form, p.Tasks[0].Status, p.Warnings)
		}
		if got := string(mark(t, path, "TASK-1", Pending)); got != fmt.Sprintf(form, Pending) {
			t.Errorf("%q became %q", form, got)
		}
	}
	for _, text := range []string{"---\nreview:\n  status: done\n---\n# A\n", "# A\n\n    status = done\n"} {
		if p := read(t, write(t, "TASK-1.md", text)); p.Tasks[0].Done || len(p.Warnings) > 0 {
			t.Errorf("%q is %s, with the warnings %q", text, p.Tasks[0].Status, p.Warnings)
		}
	}
}

func TestMarksAtOnceAreAsMarksInTurn(t *testing.T) {
	for name, text := range map[string]string{
		"a.md":   "- [ ] 1. A\r\n  - [ ] step\r\n- [x] 2. B\r\n- [ ] 3. C\r\n  - [ ] 3.1 D\r\n    - [ ] step\r\n",
		"b.md":   "## Task 1: A\n- [ ] step\n- [ ] step\n## Task 2: B\n- [x] step\n## Task 3: C\nProse\n",
		"a.json": `{"tasks": [{"id": 1, "subtasks": [{"id": 1}, {"id": 2, "status": "pending"}]}, {"id": 2, "status": "done"}]}`,
	} {
		together, inTurn, statuses := write(t, name, text), write(t, name, text), map[string]string{}
		var want []byte
		for _, task := range read(t, together).Tasks {
			statuses[task.Key] = statusFor(!task.Done)
			testkit.Must(Mark(inTurn, task.Key, statuses[task.Key], true))
			want = testkit.Must(os.ReadFile(inTurn))
		}
		if err := read(t, together).markAll(statuses, true); err != nil || testkit.Read(t, together) != string(want) {
			t.Errorf("got %q, want %q: %v", testkit.Read(t, together), want, err)
		}
	}
}

func TestConcurrentMarksAreAllKept(t *testing.T) {
	const n = 20
	path := write(t, "tasks.md", strings.Repeat("- [ ] 1 A\n", n))
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() {
			if _, err := Mark(path, fmt.Sprint("1#", i+1), Completed, false); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if got, _ := os.ReadFile(path); string(got) != strings.Repeat("- [x] 1 A\n", n) {
		t.Errorf("marks were lost:\n%s", got)
	}
}

func TestCorpus(t *testing.T) {
	shared := testkit.Shared(t)
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(shared, "corpus", "tasks"))); err != nil {
		t.Fatal(err)
	}
	for _, row := range expectedRows(t, filepath.Join(shared, "corpus", "tasks-expected.tsv")) {
		t.Run(row[0], func(t *testing.T) {
			p := read(t, filepath.Join(dir, row[0]))
			count := func(is func(*Task) bool) int { return len(lists.Filter(p.Tasks, is)) }
			got := fmt.Sprint(len(p.Tasks), count(func(t *Task) bool { return t.Done }), count(func(t *Task) bool { return t.Optional }),
				count(func(t *Task) bool { return t.Parallel }), count(func(t *Task) bool { return t.Checkpoint }))
			if want := strings.Join(row[2:7], " "); got != want || p.Check() != nil {
				t.Errorf("counts %s, want %s; check: %v", got, want, p.Check())
			}
			for _, task := range p.Tasks {
				other := Completed
				if task.Done {
					other = Pending
				}
				if bytes.Equal(mark(t, p.Path, task.Key, other), task.source.raw) || !bytes.Equal(mark(t, p.Path, task.Key, task.Status), task.source.raw) {
					t.Errorf("%s: marking did nothing, or was not undone", task.Key)
				}
			}
		})
	}
}

func expectedRows(t *testing.T, path string) [][]string {
	raw, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(bytes.NewReader(raw))
	reader.Comma, reader.LazyQuotes = '\t', true
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	return rows[1:]
}

// FuzzMarkdown holds that a mark changes one task and leaves the others be.
func FuzzMarkdown(f *testing.F) {
	f.Add("# P\n- [ ] 1. A (depends on 2.1)\n  - **Verify**:\n    ```\n    a\n    ```\n  - Commit: `x`\n<!-- c -->\n- [x]* 2.1 [P] B\n")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := parseMarkdown(&source{text: text})
		if err != nil {
			return
		}
		p.link()
		_, _ = p.Open(Selection{})
		for i, task := range p.Tasks {
			after, err := parseMarkdown(&source{text: applied(text, task.restate(Completed))})
			if err != nil || len(after.Tasks) != len(p.Tasks) || !after.Tasks[i].Done {
				t.Fatalf("marking %s broke the plan: %v", task.Key, err)
			}
		}
	})
}

func applied(text string, edits []edit) string {
	for _, e := range slices.Backward(edits) {
		text = text[:e.start] + e.text + text[e.end:]
	}
	return text
}
