package shelf

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestArchiveReplacesOnlyItsOwnCopy(t *testing.T) {
	dir := t.TempDir()
	archive := func(text, runID, want string) {
		t.Helper()
		got, err := Archive(text, filepath.Join(dir, "notes.md"), runID)
		if saved, _ := os.ReadFile(got); err != nil || filepath.Base(got) != want || !strings.HasPrefix(string(saved), text) {
			t.Fatalf("%q went to %s (%v) as %q, want %s", text, got, err, saved, want)
		}
	}
	edit := func(name string, change func(string) string) {
		t.Helper()
		old, _ := os.ReadFile(filepath.Join(dir, name))
		if err := os.WriteFile(filepath.Join(dir, name), []byte(change(string(old))), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	archive("first", "a", "notes.md")
	edit("notes.md", func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") })
	archive("## Plan\n| a | b |\n|---|---|", "a", "notes.md")
	edit("notes.md", strings.NewReplacer("Plan\n", "Plan\n\n", "|---", "| ----- ", " a ", " a     ").Replace)
	archive("after a formatter", "a", "notes.md")
	edit("notes.md", func(string) string { return "old\n\n<!-- Archived by ralph: cdfe5e17dd185f14 -->\n" })
	archive("after an earlier release", "a", "notes.md")
	edit("notes.md", func(s string) string { return "Mine. " + s })
	archive("third", "a", "notes-2.md")
	edit("notes-2.md", func(s string) string { return s + "Mine." })
	archive("fourth", "a", "notes-3.md")
	archive("another run", "b", "notes-4.md")
	archive("by hand", "", "notes-5.md")
	archive("by hand", "", "notes-5.md")
	archive("by hand again", "", "notes-6.md")
}
