package plan

import (
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/sys/files"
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
	state, _ := files.Read(filepath.Join(filepath.Dir(l.source.path), "..", "state.json"), maxMiB<<20)
	chosen := tags[0]
	for _, name := range []string{"master", gjson.Get(state, "currentTag").Str} {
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

// areSubtasks holds in Task Master's plans. Elsewhere they are steps of the story's text.
func (l *storyList) areSubtasks(list gjson.Result) bool {
	return l.plan.Format == TaskMaster && list.IsArray() && list.Get("0").IsObject()
}

// subtaskID numbers the subtask 1 of 3 as 3.1.
func (t *Task) subtaskID(id string) string {
	if isNumber(id) {
		return t.ID + "." + id
	}
	return id
}

// linkSubtasks takes a number among a subtask's dependencies for a sibling's, if there is one. Else it is a task's.
func (t *Task) linkSubtasks(subtasks []*Task) {
	byID := map[string]*Task{}
	for _, subtask := range subtasks {
		byID[subtask.ID] = subtask
	}
	for _, subtask := range subtasks {
		for i, name := range subtask.DependsOn {
			if sibling := byID[t.subtaskID(name)]; sibling != nil && sibling != subtask {
				subtask.DependsOn[i] = sibling.ID
			}
		}
	}
}
