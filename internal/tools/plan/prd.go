package plan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
)

// jsonStart tells an array of objects from Markdown that begins with a box or a link.
var jsonStart = lazy.Compile(`^\s*(?:\{|\[\s*\{)`)

func isJSON(s *source) bool {
	return hasExtension(s, ".json") || hasExtension(s, ".jsonl") || jsonStart().MatchString(s.text)
}

func hasExtension(s *source, extension string) bool {
	return strings.EqualFold(filepath.Ext(s.path), extension)
}

func parseJSON(s *source) (*Plan, error) {
	l := &storyList{plan: &Plan{About: About{Path: s.path, Format: PRD}}, source: s}
	if holdsLines(s) {
		return l.plan, l.readBeads()
	}
	if strings.TrimSpace(s.text) == "" {
		return l.plan, nil
	}
	// Spec blanks out comments and trailing commas, and moves no byte.
	root, err := s.parseJSON(string(pretty.Spec([]byte(s.text))), 0)
	if err != nil {
		return nil, err
	}
	if err := l.readDocument(root); err != nil {
		return nil, err
	}
	l.plan.audit = func() { l.noteUnread(root.Result) }
	return l.plan, nil
}

// parseJSON reads a value that stands at an offset of the source.
func (s *source) parseJSON(text string, offset int) (object, error) {
	if !gjson.Valid(text) {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
			at := max(0, int(syntax.Offset)-1)
			return object{}, fmt.Errorf("%s:%d: not valid JSON: %s", s.path, s.lineAt(offset+at), cmp.Or(causeAt(text[at:]), syntax.Error()))
		}
	}
	value := gjson.Parse(text)
	value.Index += offset
	return newObject(value), nil
}

// causeAt explains what the parser stopped at, where it would name only the first byte.
func causeAt(rest string) string {
	line := phrase.FirstLine(rest)
	switch first, size := utf8.DecodeRuneInString(line); {
	case strings.HasPrefix(line, "```"):
		return "this is a Markdown fence; remove it"
	case size > 1:
		return fmt.Sprintf("%q stands outside a string; use plain quotes, spaces and commas", first)
	}
	return plain.Mishap(line)
}

func (l *storyList) readDocument(root object) error {
	l.words.usual = map[string]string{Completed: "done"}
	if root.IsArray() {
		l.plan.background = func() string { return "" }
		return l.addAll(root.Result, nil)
	}
	about := l.chooseTag(root)
	l.readAbout(about)
	read, err := l.readStories(about)
	l.plan.background = func() string { return about.prose(read) }
	return err
}

// noteUnread warns of the lists of open stories within a value that are no part of an open task.
func (l *storyList) noteUnread(value gjson.Result) {
	at, isStory := l.find(value)
	if isStory && !l.all[at].task.Done && len(l.all[at].task.children) == 0 {
		return
	}
	for key, item := range value.ForEach {
		switch {
		// An object within a story is a reference, such as a copy of its parent.
		case item.Type != gjson.JSON, isStory && item.IsObject():
		case l.holdsTask(item):
			l.noteUnread(item)
		case holdsOpenStories(item):
			l.plan.passOver(l.source, l.source.lineAt(item.Index), "%s", l.whyUnread(key.Str))
		}
	}
}

// find returns the place of the story that a value is, or else of the next one.
func (l *storyList) find(value gjson.Result) (at int, is bool) {
	return slices.BinarySearchFunc(l.all, value.Index, func(s story, offset int) int { return s.Index - offset })
}

func (l *storyList) holdsTask(value gjson.Result) bool {
	next, _ := l.find(value)
	return next < len(l.all) && l.all[next].Index < value.Index+len(value.Raw)
}

func (l *storyList) whyUnread(key string) string {
	if slices.Contains(l.tags, key) {
		return fmt.Sprintf("the tag %q has open tasks, but is not the current one: `task-master use-tag` chooses it", key)
	}
	return "the open stories here are not read: move them into the list of the others"
}

func (l *storyList) readAbout(root object) {
	p := l.plan
	p.Title, p.Description = root.text("title", "project", "name", "task"), root.text("description", "task")
	p.Branch, p.SecurityRelevant = root.text("branchname", "branch"), root.first("securityrelevant").Bool()
	p.Acceptance = root.list("acceptance", "acceptancecriteria")
	gates := root.first("qualitygates")
	if gates.Exists() {
		l.words.usual[Pending] = "open"
	}
	for _, gate := range gates.ForEach {
		if gate.IsObject() {
			gate = newObject(gate).first("command", "cmd", "run")
		}
		if gate.Type == gjson.String {
			p.addCheck(l.source, l.source.lineAt(gate.Index), scalar(gate))
		}
	}
}

// stories returns the member that lists an object's stories.
func (o object) stories() (member, bool) {
	for _, name := range []string{"userstories", "stories", "tasks", "features"} {
		m, _ := o.member(name)
		if first := m.value.Get("0"); first.IsObject() || strings.HasSuffix(name, "stories") && len(m.value.Array()) > 0 {
			return m, true
		}
	}
	return member{}, false
}

// readStories takes the one list, or else those of phases or epics. It returns the name of the member that it read.
func (l *storyList) readStories(root object) (string, error) {
	if list, ok := root.stories(); ok {
		return list.name, l.addAll(list.value, nil)
	}
	for _, m := range root.members {
		for _, value := range m.value.ForEach {
			group := newObject(value)
			list, ok := group.stories()
			if !ok {
				continue
			}
			before := len(l.all)
			if err := l.addAll(list.value, nil); err != nil {
				return m.name, err
			}
			phase, context := group.text("title", "name", "id"), clip(group.prose(list.name), maxContext)
			for _, s := range l.all[before:] {
				s.task.Phase, s.task.group = cmp.Or(s.task.Phase, phase), context
			}
		}
		if len(l.all) > 0 {
			return m.name, nil
		}
	}
	return "", nil
}

// holdsOpenStories looks at any depth of a list for an object that says it is not done.
func holdsOpenStories(value gjson.Result) bool {
	if value.Type != gjson.JSON {
		return false
	}
	s := story{object: newObject(value)}
	flag, hasFlag := s.flag()
	if status, _ := s.status(); s.text("title", "id", "description") != "" && (hasFlag && !flag.value.Bool() || !hasFlag && isRunnable(normalStatus(status.value.Str))) {
		return true
	}
	for _, item := range value.ForEach {
		if holdsOpenStories(item) {
			return true
		}
	}
	return false
}
