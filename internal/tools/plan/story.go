package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A story is a task in JSON.
type story struct {
	object
	task *Task
}

// storyList gathers the stories of one file.
type storyList struct {
	plan   *Plan
	source *source
	all    []story
	words  vocabulary
	// tags name the lists of a Task Master plan.
	tags []string
}

// flag returns the member that says true or false to whether the story is done.
func (s story) flag() (member, bool) {
	if m, ok := s.member("passes"); ok {
		return m, true
	}
	m, _ := s.member("done", "completed", "passed")
	return m, m.value.IsBool()
}

func (s story) status() (member, bool) {
	m, _ := s.member("status", "state")
	return m, m.value.Type == gjson.String
}

// addAll takes an array of stories, and the subtasks of each.
func (l *storyList) addAll(list gjson.Result, parent *Task) error {
	var siblings []*Task
	for _, value := range list.ForEach {
		if !value.IsObject() || !list.IsArray() {
			return fmt.Errorf("%s:%d: the stories must be an array of objects such as %s", l.source.path, l.source.lineAt(value.Index), sampleTask[PRD])
		}
		if len(l.all) == maxTasks {
			return tooLarge(l.source.path, maxTasks, "tasks")
		}
		s := l.add(newObject(value), len(siblings)+1)
		if siblings = append(siblings, s.task); parent != nil {
			s.task.parent, s.task.ID = parent, parent.subtaskID(s.task.ID)
		}
		if subtasks := s.first("subtasks"); l.areSubtasks(subtasks) {
			if err := l.addAll(subtasks, s.task); err != nil {
				return err
			}
		}
	}
	if parent != nil {
		parent.linkSubtasks(siblings)
	}
	return nil
}

func (l *storyList) add(o object, position int) story {
	t := &Task{
		ID:        cmp.Or(o.text("id", "storyid"), strconv.Itoa(position)),
		Title:     o.text("title", "name", "story", "description"),
		Optional:  o.first("optional").Bool(),
		Parallel:  o.first("parallel").Bool(),
		DependsOn: splitNames(o.list(dependencyKeys...)),
		Phase:     o.text("phase"),
		Priority:  readPriority(o.text("priority")),
		File:      l.source.path, Line: l.source.lineAt(o.Index), source: l.source,
	}
	s := story{o, t}
	l.readStatus(s)
	t.details = func() { l.describe(s) }
	t.restate = func(status string) []edit { return l.restate(s, status) }
	l.all, l.plan.Tasks = append(l.all, s), append(l.plan.Tasks, t)
	return s
}

var dependencyKeys = []string{"dependson", "dependencies", "blockedby", "depends"}

// readStatus lets a flag overrule a status, since many tools write only the
// flag. Beside one that is false, a status counts only if it says to keep off.
func (l *storyList) readStatus(s story) {
	t := s.task
	flag, hasFlag := s.flag()
	status, hasStatus := s.status()
	t.Status, t.statuses = Pending, openOrDone
	if hasStatus {
		t.Status, t.statuses, t.usual = cmp.Or(meaning(l.words.learn(scalar(status.value))), Pending), nil, mainStages
	}
	switch {
	case hasFlag && flag.value.Bool():
		t.Status = Completed
	case hasFlag && flag.value.Type != gjson.Null && !isRunnable(t.Status) && !saysKeepOff(t.Status):
		t.Status = Pending
		l.plan.Warnings = append(l.plan.Warnings, fmt.Sprintf("%s: %s has the status %s, but %s is false, so it is open", t.place(), t.ID, status.value.Str, flag.key))
	}
	if t.Done = t.Status == Completed; !t.Done && s.first("blocked").Type == gjson.True {
		t.Status = blocked
	}
}

func (l *storyList) describe(s story) {
	t := s.task
	criteria := []string{"acceptancecriteria", "acceptance", "criteria"}
	t.Acceptance, t.Files, t.Agent = s.list(criteria...), s.list("files"), s.text("agent")
	t.Preserves = preserves(s.text("kind"))
	t.Verify, t.VerifyRunnable = readVerify(asFields(s.list("verify", "verifycommand", "verification")))
	t.Commit, t.NoCommit = readCommit(s.text("commitmessage"))
	t.Text = t.ID + ": " + t.Title
	if description := s.text("description"); description != t.Title {
		t.Text = paragraphs(t.Text, description)
	}
	if len(t.Acceptance) > 0 {
		t.Text = paragraphs(t.Text, "Acceptance criteria:\n- "+strings.Join(t.Acceptance, "\n- "))
	}
	shown := append(criteria[:2], "id", "title", "description", "passes", "priority", "status", "previousstatus", "createdat", "updatedat", "contenthash")
	if l.areSubtasks(s.first("subtasks")) {
		shown = append(shown, "subtasks")
	}
	if l.plan.Format != PRD {
		shown = append(shown, dependencyKeys...)
	}
	t.Text = paragraphs(t.Text, s.prose(shown...))
}

func asFields(values []string) []field {
	var fields []field
	for _, value := range values {
		fields = append(fields, field{value: value})
	}
	return fields
}

// readPriority takes 2, "P2" and words. Less is more urgent.
func readPriority(text string) *float64 {
	text = strings.ToLower(text)
	if rank := slices.Index([]string{"critical", "high", "medium", "low"}, text); rank >= 0 {
		return new(float64(rank))
	}
	var number float64
	if json.Unmarshal([]byte(strings.TrimPrefix(text, "p")), &number) != nil {
		return nil
	}
	return &number
}

// restate sets the story's flag and its status, whichever it has.
func (l *storyList) restate(s story, status string) (edits []edit) {
	old, hasStatus := s.status()
	if hasStatus {
		edits = append(edits, old.replaced(strconv.Quote(l.words.spell(status, old.value.Str))))
	}
	flag, hasFlag := s.flag()
	done := status == Completed
	switch {
	case hasFlag && !done && l.hasAddedFlag(s):
		return append(edits, edit{flag.start, s.members[1].start, ""})
	case hasFlag && flag.value.Type == gjson.String:
		return append(edits, flag.replaced(strconv.Quote(strconv.FormatBool(done))))
	case hasFlag:
		return append(edits, flag.replaced(strconv.FormatBool(done)))
	case hasStatus || !done:
		return edits
	case len(l.words.written) > 0 && !slices.ContainsFunc(l.all, func(s story) bool { _, has := s.flag(); return has }):
		return []edit{l.prepend(s, `"status": `+strconv.Quote(l.words.spell(status, "")))}
	}
	return []edit{l.prepend(s, `"passes": true`)}
}

// prepend adds a member first, where nobody writes it, so that undoing can tell that it should go again.
func (l *storyList) prepend(s story, text string) edit {
	if len(s.members) == 0 {
		return edit{s.Index + 1, s.Index + 1, text}
	}
	at := s.members[0].start
	gap := l.source.text[len(strings.TrimRight(l.source.text[:at], " \t\r\n")):at]
	return edit{at, at, text + "," + gap}
}

func (l *storyList) hasAddedFlag(s story) bool {
	leads := func(s story) bool { return len(s.members) > 1 && s.members[0].key == "passes" }
	return leads(s) && !slices.ContainsFunc(l.all, func(s story) bool { return leads(s) && !s.first("passes").Bool() })
}
