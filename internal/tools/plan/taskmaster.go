package plan

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/text/lists"
)

// chooseTag returns the list that Task Master itself is working on, if the file
// is one of its own. It keeps several, each under a tag. An old file has one, and no tag.
func (l *storyList) chooseTag(root object) object {
	if list, ok := root.stories(); ok {
		if first := newObject(list.value.Get("0")); list.name == "tasks" && (first.first("subtasks").Exists() || first.first("teststrategy").Exists()) {
			l.useTaskMaster()
		}
		return root
	}
	tags := lists.Filter(root.members, func(m member) bool { return m.value.IsObject() && m.value.Get("tasks").IsArray() })
	if len(tags) == 0 {
		return root
	}
	l.useTaskMaster()
	// Where there is no state, no tag has been chosen.
	state, _ := os.ReadFile(filepath.Join(filepath.Dir(l.source.path), "..", "state.json"))
	chosen := tags[0]
	for _, name := range []string{"master", gjson.GetBytes(state, "currentTag").Str} {
		if at := slices.IndexFunc(tags, func(m member) bool { return m.key == name }); at >= 0 {
			chosen = tags[at]
		}
	}
	for _, tag := range tags {
		l.tags = append(l.tags, tag.key)
	}
	return newObject(chosen.value)
}

func (l *storyList) useTaskMaster() {
	l.plan.Format = TaskMaster
	l.words.fixed = map[string]string{Pending: "pending", InProgress: "in-progress", Completed: "done"}
}
