package plan

import (
	"slices"
	"testing"
)

// FuzzStories holds that a tick leaves JSON that reads as before, but for its task.
func FuzzStories(f *testing.F) {
	f.Add(`{"userStories": [{"id": "A", "passes": false, "dependsOn": ["B"]}, /* c */ {"id": "B", "status": "To Do"}, {},]}`)
	f.Add(`{"master": {"tasks": [{"id": 1, "status": "pending", "subtasks": [{"id": 1, "dependencies": [2]}]}]}}`)
	f.Add("\ufeff" + `{"id": "a", "status": "open", "updated_at": "", "closed_at": ""}` + "\r\n" + `{"id": "é", "dependencies": [{"depends_on_id": "a"}]}`)
	f.Fuzz(func(t *testing.T, text string) { tickEach(t, "plan.json", text) })
}

// FuzzTaskFile does the same for front matter.
func FuzzTaskFile(f *testing.F) {
	f.Add("---\r\nid: TASK-1\r\nstatus: 'To Do' # c\r\ndependencies:\r\n  - A\r\n---\r\n# B\r\n")
	f.Add("---\nid: 7\n---\n**Status**: open\n\n**Verify**: `make`")
	f.Add("+++\nstatus = 'open'\n+++\n")
	f.Add("Status: Ready for review")
	f.Add("# Caf\xe9")
	f.Fuzz(func(t *testing.T, text string) { tickEach(t, "tasks/TASK-1.md", text) })
}

func tickEach(t *testing.T, name, text string) {
	read := func(raw []byte) (*Plan, error) {
		return parse([]*source{newSource(name, raw)}, name != "plan.json")
	}
	p, err := read([]byte(text))
	if err != nil {
		return
	}
	p.describe()
	_, _ = p.Open(Selection{Context: true})
	for _, ticked := range p.Tasks {
		if ticked.Done {
			continue
		}
		edits := ticked.restate(Completed)
		slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
		raw := ticked.source.edited(edits...)
		after, err := read(raw)
		if err != nil || !slices.EqualFunc(p.Tasks, after.Tasks, func(was, is *Task) bool {
			return is.Key == was.Key && is.Done == (was.Done || was == ticked)
		}) {
			t.Fatalf("ticking %s gave %q: %v", ticked.Key, raw, err)
		}
	}
}
