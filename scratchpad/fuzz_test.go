package scratchpad

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// FuzzMemories holds that a new entry reads back, and takes nothing from what was there.
func FuzzMemories(f *testing.F) {
	f.Add("# Memories\n## Fixes\nA remark\n### mem-1-a\n> a\n>b\n\n<!-- tags: a, b | created: 2025-01-20 -->\n## Context", "one\n\n> two")
	f.Fuzz(func(t *testing.T, text, content string) {
		const id = "mem-0-new"
		content = strings.TrimSpace(readable(content))
		if content == "" || strings.TrimSpace(text) == "" || strings.Contains(text, id) {
			return
		}
		entries := func(text string) (all []Memory) {
			for _, b := range parseDocument(text) {
				if b.memory != nil {
					all = append(all, *b.memory)
				}
			}
			return all
		}
		if same := parseDocument(text).String(); same != text {
			t.Fatalf("saved as %q", same)
		}
		added := Memory{ID: id, Type: "fix", Content: content, Tags: []string{"a"}, Created: "2025-01-20"}
		after := entries(parseDocument(text).insert(section{"fix", "Fixes"}, added).String())
		at := slices.IndexFunc(after, func(m Memory) bool { return m.ID == id })
		if diff := cmp.Diff(slices.Insert(entries(text), max(at, 0), added), after); diff != "" {
			t.Fatal(diff)
		}
	})
}

// FuzzTasks holds that closing a task changes nothing else.
func FuzzTasks(f *testing.F) {
	f.Add(`{"id":"a","title":"caf\u00e9","Status":"In-Progress","priority":"2","own":[1]}` + "\nno task\n" + `{"id":"b","blocked_by":["a"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for at, line := range parseLedger(text) {
			if line.task == nil {
				continue
			}
			want := parseLedger(text)
			want[at].task.Status = Closed
			saved, err := parseLedger(text).with(at, *want[at].task)
			if diff := cmp.Diff(want.tasks(), parseLedger(saved).tasks()); err != nil || diff != "" {
				t.Fatalf("saved as %q: %v\n%s", saved, err, diff)
			}
		}
	})
}
