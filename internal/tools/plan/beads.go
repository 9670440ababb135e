package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// holdsLines reports a file with an object on each line.
func holdsLines(s *source) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(s.text), "\n")
	return hasExtension(s, ".jsonl") || strings.HasPrefix(strings.TrimSpace(rest), "{") && gjson.Valid(first)
}

// readBeads reads the issues that beads exports, one a line.
func (l *storyList) readBeads() error {
	l.plan.Format, l.plan.background = Beads, func() string { return "" }
	l.words.fixed = map[string]string{Pending: "open", InProgress: InProgress, Completed: "closed"}
	deleted, end := map[string]bool{}, 0
	for text := range strings.Lines(l.source.text) {
		if end += len(text); strings.TrimSpace(text) == "" {
			continue
		}
		o, err := l.source.parseJSON(text, end-len(text))
		switch kind := o.Get("_type").Str; {
		case err != nil:
			return err
		case !o.IsObject():
			return fmt.Errorf("%s:%d: each issue must be %s", l.source.path, l.source.lineAt(o.Index), sampleTask[Beads])
		case len(l.all) == maxTasks:
			return tooLarge(l.source.path, maxTasks, "tasks")
		case o.text("status") == "tombstone":
			deleted[o.text("id")] = true
		case kind == "" || kind == "issue":
			l.addIssue(o)
		}
	}
	l.linkIssues(deleted)
	return nil
}

func (l *storyList) addIssue(o object) {
	s := l.add(o, len(l.all)+1)
	t, kind := s.task, o.text("issuetype")
	t.ownWork = kind != "epic"
	// beads keeps its own affairs among the issues, and offers none of them as work.
	t.Optional = t.Optional || t.Status == "pinned" || o.first("pinned").Bool() || o.first("istemplate").Bool() || o.first("ephemeral").Bool() ||
		slices.Contains([]string{"message", "merge-request", "molecule", "gate", "agent", "role", "rig", "event"}, kind)
	t.restate = func(status string) []edit { return append(l.restate(s, status), s.dated(status, time.Now())...) }
}

// linkIssues keeps the kinds of dependency that make an issue wait. The others only relate two.
func (l *storyList) linkIssues(deleted map[string]bool) {
	byID := map[string]*Task{}
	for _, s := range l.all {
		byID[s.task.ID] = s.task
	}
	for _, s := range l.all {
		links := s.first("dependencies").Array()
		if len(links) == 0 || !links[0].IsObject() {
			continue
		}
		s.task.DependsOn = nil
		for _, link := range links {
			switch other, kind := link.Get("depends_on_id").Str, link.Get("type").Str; {
			case deleted[other]:
			case kind == "parent-child":
				byID[other].adopt(s.task)
			case slices.Contains([]string{"", "blocks", "conditional-blocks", "waits-for"}, kind):
				s.task.DependsOn = append(s.task.DependsOn, other)
			}
		}
	}
}

// dated keeps an issue's times true. beads takes in a line only if it is newer
// than its own copy, and only if it has closed_at just when it is closed.
func (s story) dated(status string, now time.Time) []edit {
	updated, ok := s.member("updatedat")
	if !ok {
		return nil
	}
	stamp := strconv.Quote(now.UTC().Format(time.RFC3339))
	edits := []edit{updated.replaced(stamp)}
	switch at := slices.IndexFunc(s.members, func(m member) bool { return m.name == "closedat" }); {
	case status == Completed && at < 0:
		edits[0].text += `,"closed_at":` + stamp
	case status == Completed:
		edits = append(edits, s.members[at].replaced(stamp))
	case at > 0:
		edits = append(edits, edit{s.members[at-1].end(), s.members[at].end(), ""})
	}
	return edits
}
