package plan

import (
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
