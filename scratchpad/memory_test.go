package scratchpad

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/ralph/ralph/internal/dev/testkit"
)

func contents[P ~string](path P) string { return string(testkit.Must(os.ReadFile(string(path)))) }

func saved(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadsTheStoredFormat(t *testing.T) {
	want := []Memory{
		{"mem-1737458400-c3d4", "decision", "We use SQLite.", []string{}, "2025-01-21"},
		{"mem-1737372000-a1b2", "pattern", "Handlers return errors.\nOnly main prints them.", []string{"api", "Errors"}, "2025-01-20"},
	}
	if diff := cmp.Diff(want, testkit.Must(Memories("testdata/memories.md").List(Filter{}))); diff != "" {
		t.Error(diff)
	}
}

func TestAddThenDeleteLeavesTheBytes(t *testing.T) {
	text := contents("testdata/memories.md")
	utf16 := testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
	for _, before := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "\x92\n" + text + "caf\xe9\n", utf16, utf16 + "\x3d\xd8\n"} {
		m := Memories(saved(t, before))
		added := testkit.Must(m.Add("Decision", "日本\n\n## Fixes\n> <!-- tags: x -->", []string{"a|b", "c -->"}))
		if diff := cmp.Diff(added, testkit.Must(m.List(Filter{}))[0]); diff != "" {
			t.Error(diff)
		}
		if err := m.Delete(added.ID); err != nil || contents(m) != before {
			t.Errorf("got %q, %v; want %q", contents(m), err, before)
		}
	}
}

func TestPromptKeepsToItsBudget(t *testing.T) {
	m := Memories("testdata/memories.md")
	for budget := 1; budget < 120; budget++ {
		text := testkit.Must(m.Prompt(budget, Filter{}))
		hasOld, hasNew := strings.Contains(text, "Handlers"), strings.Contains(text, "SQLite")
		if len(text) > 4*budget || hasOld && !hasNew || hasNew && !strings.Contains(text, "make run") || budget > 100 && !hasOld {
			t.Fatalf("budget %d gave %d bytes:\n%s", budget, len(text), text)
		}
	}
}

func TestPromptFiltersEntriesOnly(t *testing.T) {
	for _, c := range []struct {
		filter  Filter
		entries int
	}{{Filter{}, 2}, {Filter{Types: []string{"decision"}}, 1}, {Filter{Tags: []string{"errors"}}, 1}, {Filter{Recent: 7}, 0}} {
		text := testkit.Must(Memories("testdata/memories.md").Prompt(0, c.filter))
		if strings.Count(text, "### mem-") != c.entries || !strings.Contains(text, "billing") || strings.Contains(text, "## Fixes") {
			t.Errorf("%+v gave:\n%s", c.filter, text)
		}
	}
	if text := testkit.Must(Memories(saved(t, template())).Prompt(0, Filter{})); text != "" {
		t.Errorf("empty sections gave %q", text)
	}
}

func TestRestoreUndoesAnyLossOfBlocks(t *testing.T) {
	before := contents("testdata/memories.md")
	rapid.Check(t, func(t *rapid.T) {
		left := slices.DeleteFunc(parseDocument(before), func(b block) bool {
			return !strings.HasPrefix(b.text, "```") && rapid.Bool().Draw(t, "lost")
		})
		if got := merge(parseDocument(before), parseDocument(left.String())).String(); got != before {
			t.Fatalf("from\n%s\ngot\n%s", left, got)
		}
	})
}

func TestRestoreKeepsAdditionsAndDeliberateDeletes(t *testing.T) {
	before := contents("testdata/memories.md")
	m := Memories(saved(t, before))
	if err := m.Delete("mem-1737372000-a1b2"); err != nil || testkit.Must(m.Restore([]byte(before))) {
		t.Fatalf("a deliberate delete was undone, or failed: %v", err)
	}
	want := contents(m)
	if err := os.Remove(string(m)); err != nil {
		t.Fatal(err)
	}
	added := testkit.Must(m.Add("fix", "New.", nil))
	if !testkit.Must(m.Restore([]byte(before))) || testkit.Must(m.Restore([]byte(before))) {
		t.Error("want a change the first time only")
	}
	if diff := cmp.Diff(want, strings.Replace(contents(m), added.String()+"\n", "", 1)); diff != "" || testkit.Must(m.List(Filter{}))[0].Type != "fix" {
		t.Error(diff, contents(m))
	}
}

func TestTail(t *testing.T) {
	text, cut, err := Tail(saved(t, strings.Repeat("日", 6000)))
	if err != nil || !cut || len(text) != 15999 || !utf8.ValidString(text) {
		t.Errorf("got %d bytes, cut %v, %v", len(text), cut, err)
	}
	utf16 := testkit.Must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(strings.Repeat("😀", 6000) + "é"))
	if text, cut, err := Tail(saved(t, utf16)); text != strings.Repeat("😀", 3999)+"é" || !cut || err != nil {
		t.Errorf("UTF-16 gave %d bytes, cut %v, %v", len(text), cut, err)
	}
	if text, cut, err := Tail(filepath.Join(t.TempDir(), "absent")); text != "" || cut || err != nil {
		t.Errorf("an absent file gave %q, %v, %v", text, cut, err)
	}
}
