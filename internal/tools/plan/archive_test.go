package plan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLogGaps(t *testing.T) {
	tasks := []*Task{{ID: "T1", Title: "Add sums"}, {ID: "T1.1", Parent: "T1"}, {ID: "T2", Optional: true}}
	for log, want := range map[string]string{
		"SUMMARY: 1 of 1 tasks done\n[2026-01-02 03:04] DONE T1 — sums (abc)": "",
		"- **Done** t1: sums\n## Final summary: all there":                    "",
		"[2026-01-02T03:04Z] DONE Add sums (abc)\nSUMMARY sums":               "",
		"SUMMARY: 0/1 tasks\nDONE T1.\nSUMMARY: 1/1 tasks":                    "",
		"SUMMARY: sums\nDONE T10 — other":                                     "DONE T1",
		"SUMMARY: sums\nDONE T1.1 — part":                                     "DONE T1",
		"SUMMARY: sums\n[2026-01-02 03:04] NOT DONE T1":                       "DONE T1",
		"SUMMARY: sums\nDONE T3 — needed by T1":                               "DONE T1",
		"DONE T1 — print a summary of sums":                                   "no line `SUMMARY",
		"SUMMARY:\nDONE T1":                                                   "no line `SUMMARY",
		"SUMMARY: 1 of 2 tasks done\nDONE T1":                                 "not final",
	} {
		got := strings.Join(LogGaps(log, tasks), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q has the gaps %q, want %q", log, got, want)
		}
	}
}

func TestArchiveReplacesOnlyItsOwnCopy(t *testing.T) {
	dir := t.TempDir()
	archive := func(text, runID, want string) {
		t.Helper()
		got, err := ArchiveNotes(text, filepath.Join(dir, "notes.md"), runID)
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
	archive("second", "a", "notes.md")
	edit("notes.md", func(s string) string { return "Mine. " + s })
	archive("third", "a", "notes-2.md")
	edit("notes-2.md", func(s string) string { return s + "Mine." })
	archive("fourth", "a", "notes-3.md")
	archive("another run", "b", "notes-4.md")
	archive("by hand", "", "notes-5.md")
	archive("by hand", "", "notes-5.md")
	archive("by hand again", "", "notes-6.md")
}
