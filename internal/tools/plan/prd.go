package plan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
)

// An object is a JSON object whose keys match in any case, with or without _ and -.
type object struct {
	gjson.Result
	members map[string]gjson.Result
	keys    []gjson.Result
}

var keySeparators = strings.NewReplacer("_", "", "-", "", " ", "")

func plainKey(key string) string { return strings.ToLower(keySeparators.Replace(key)) }

func newObject(value gjson.Result) object {
	o := object{Result: value, members: map[string]gjson.Result{}}
	for key, member := range value.ForEach {
		o.members[plainKey(key.Str)], o.keys = member, append(o.keys, key)
	}
	return o
}

// first returns the first of these members that is there and not null.
func (o object) first(keys ...string) gjson.Result {
	for _, key := range keys {
		if member := o.members[key]; member.Type != gjson.Null {
			return member
		}
	}
	return gjson.Result{}
}

func (o object) text(keys ...string) string { return scalar(o.first(keys...)) }

// list takes an array of texts or of objects with a text, or one text alone.
func (o object) list(keys ...string) []string {
	var list []string
	for _, item := range o.first(keys...).Array() {
		text := scalar(item)
		if item.IsObject() {
			text = cmp.Or(newObject(item).text("text", "description", "criterion", "title", "command", "path", "id"), text)
		}
		if text != "" {
			list = append(list, text)
		}
	}
	return list
}

// scalar keeps a number as written: the id 1.10 is not 1.1.
func scalar(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return strings.TrimSpace(value.String())
}

func parsePRD(s *source) (*Plan, error) {
	p := &Plan{About: About{Path: s.path, Format: PRD}}
	if strings.TrimSpace(s.text) == "" {
		return p, nil
	}
	// Spec blanks out comments and trailing commas, and moves no byte.
	text := pretty.Spec([]byte(s.text))
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return nil, fmt.Errorf("%s:%d: not valid JSON: %w", s.path, s.lineAt(max(0, int(syntax.Offset)-1)), syntax)
	}
	root := newObject(gjson.ParseBytes(text))
	p.Title, p.Description = root.text("title", "project", "name", "task"), root.text("description", "task")
	p.Branch, p.SecurityRelevant = root.text("branchname", "branch"), root.first("securityrelevant").Bool()
	p.Acceptance = root.list("acceptance", "acceptancecriteria")
	stories, err := storiesOf(root, s)
	for i, story := range stories {
		t := storyTask(story, s, i)
		t.restate = func(status string) (edit, error) { return restateStory(story, stories, s, status) }
		p.Tasks = append(p.Tasks, t)
	}
	return p, err
}

func storiesOf(root object, s *source) ([]object, error) {
	list := root.first("userstories", "stories")
	if len(list.Array()) == 0 {
		list = root.first("stories")
	}
	var stories []object
	for _, story := range list.ForEach {
		if !story.IsObject() || !list.IsArray() {
			return nil, fmt.Errorf("%s:%d: the stories must be an array of objects such as %s", s.path, s.lineAt(story.Index), sampleTask[PRD])
		}
		stories = append(stories, newObject(story))
	}
	return stories, nil
}

func storyTask(story object, s *source, index int) *Task {
	t := &Task{
		ID:         cmp.Or(story.text("id", "storyid"), strconv.Itoa(index+1)),
		Title:      story.text("title", "name", "story", "description"),
		Done:       story.first("passes").Bool(),
		Status:     Pending,
		Optional:   story.first("optional").Bool(),
		Parallel:   story.first("parallel").Bool(),
		DependsOn:  splitNames(story.list("dependson", "dependencies", "blockedby", "depends")),
		Acceptance: story.list("acceptancecriteria", "acceptance", "criteria"),
		Files:      story.list("files"),
		Preserves:  preserves(story.text("kind")),
		Phase:      story.text("phase"),
		Priority:   readPriority(story.text("priority")),
		Agent:      story.text("agent"),
		File:       s.path, Line: s.lineAt(story.Index), source: s,
	}
	if t.Done {
		t.Status = Completed
	} else if story.first("blocked").Type == gjson.True {
		t.Status = "blocked"
	}
	t.Verify, t.VerifyRunnable = readVerify(asFields(story.list("verify", "verifycommand", "verification")))
	t.Commit, t.NoCommit = readCommit(story.text("commitmessage"))
	t.Text = storyText(t, story)
	return t
}

func asFields(values []string) []field {
	var fields []field
	for _, value := range values {
		fields = append(fields, field{value: value})
	}
	return fields
}

// storyText gives a story as Markdown, with the members that the model lacks too.
func storyText(t *Task, story object) string {
	shown := strings.Fields("id title description acceptancecriteria acceptance passes priority")
	parts := []string{t.ID + ": " + t.Title, story.text("description")}
	if len(t.Acceptance) > 0 {
		parts = append(parts, "Acceptance criteria:\n- "+strings.Join(t.Acceptance, "\n- "))
	}
	for _, key := range story.keys {
		if value := story.text(plainKey(key.Str)); value != "" && value != "[]" && !slices.Contains(shown, plainKey(key.Str)) {
			parts = append(parts, key.Str+": "+strings.ReplaceAll(value, "\r", ""))
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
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

// restateStory sets passes. Where a story lacks it, it goes in first, where
// nobody writes it, so that undoing can tell that it should go again.
func restateStory(story object, all []object, s *source, status string) (edit, error) {
	if status != Pending && status != Completed {
		return edit{}, fmt.Errorf("a story only passes or not, and cannot say %q: use pending or completed", status)
	}
	passes, done := story.members["passes"], status == Completed
	leads := func(o object) bool { return len(o.keys) > 1 && o.keys[0].Str == "passes" }
	switch {
	case !passes.Exists() && !done:
		return edit{}, nil
	case !passes.Exists() && len(story.keys) == 0:
		return edit{story.Index + 1, story.Index + 1, `"passes": true`}, nil
	case !passes.Exists():
		at := story.keys[0].Index
		gap := s.text[len(strings.TrimRight(s.text[:at], " \t\r\n")):at]
		return edit{at, at, `"passes": true,` + gap}, nil
	case !done && leads(story) && !slices.ContainsFunc(all, func(o object) bool { return leads(o) && !o.first("passes").Bool() }):
		return edit{story.keys[0].Index, story.keys[1].Index, ""}, nil
	}
	value := strconv.FormatBool(done)
	if passes.Type == gjson.String {
		value = strconv.Quote(value)
	}
	return edit{passes.Index, passes.Index + len(passes.Raw), value}, nil
}
