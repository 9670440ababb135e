package plan

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/frontmatter"
	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	taskFileName = lazy.Compile(`(?i)^(TASK-(?:\d+[a-z]?(?:\.\d+)*\b|.*)).*\.md$`)
	// statusValue finds the word after `status:`, within its quotes and before a comment.
	statusValue = lazy.Compile(`^[ \t]*(?:\r?\n[ \t]+)?(?:["'] *)?([^\s"'#]+(?:(?: |'{1,2}\b)[^\s"'#]+)*)?`)
	bodyStatus  = lazy.Compile("(?im)^(?:- )?\\**status\\**:\\**[ \\t]*`?(\\w+(?:[ -]\\w+)?)")
	moreWords   = lazy.Compile(`^(?:[ -]\w+)*`)
	// foreignMatter is front matter in TOML, or indented, if YAML's reader found no field in it.
	foreignMatter = lazy.Compile(`\A\s*(?:---|\+\+\+)\s*\n([ \t]*)[\w-]+[ \t]*[:=](?s:.*?)\n[ \t]*(?:---|\+\+\+)`)
	foreignStatus = lazy.Compile(`(?im)^([ \t]*)status[ \t]*[:=](.*)`)
	digits        = lazy.Compile(`\d+`)
)

// isTaskFile goes by the name. One with "--" in it is a review, unless Backlog.md wrote it.
func isTaskFile(name string) bool {
	const prefix = "task-"
	isNamedSo := len(name) > len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) && strings.EqualFold(filepath.Ext(name), ".md")
	return isBacklogFile(name) || isNamedSo && !strings.Contains(name, "--") && !strings.Contains(name, "\n")
}

// hasOwnPrefix reports a name such as "app-1 - Login.md". "ADR-1 - Storage.md" is one too, so only its text can tell.
func hasOwnPrefix(path string) bool { return !taskFileName().MatchString(filepath.Base(path)) }

// isNumberedFile tells TASK-003.md from task-list.md.
func isNumberedFile(path string) bool {
	name := filepath.Base(path)
	return isTaskFile(name) && (isBacklogFile(name) || digits().MatchString(name[:len("task-0")]))
}

// holdsOneTask reports that a file with a task's name is one task, and no list of them.
func holdsOneTask(s *source) bool {
	if !isTaskFile(filepath.Base(s.path)) {
		return false
	}
	matter, _ := s.split()
	if hasOwnPrefix(s.path) {
		return matter.Text("id") != ""
	}
	if _, hasStatus := statusSpan(s, matter); matter.Text("id") != "" || hasStatus && isNumberedFile(s.path) {
		return true
	}
	p, err := parseMarkdown(s)
	return err != nil || !slices.ContainsFunc(p.Tasks, func(t *Task) bool { return !t.spot.statesCriteria() })
}

func parseTaskFiles(sources []*source) *Plan {
	dir := filepath.Dir(sources[0].path)
	p := &Plan{About: About{Path: dir, Format: TaskFiles}}
	if spec, err := filepath.Abs(dir); err == nil {
		if strings.EqualFold(filepath.Base(spec), "tasks") {
			spec = filepath.Dir(spec)
		}
		p.Title = filepath.Base(spec)
	}
	words, order := vocabulary{}, map[*Task]string{}
	for _, s := range sources {
		t := parseTaskFile(s, &words)
		if strings.TrimSpace(s.text) == "" {
			t.Status, p.Warnings = "empty", append(p.Warnings, s.path+" is empty, so its task cannot run")
		}
		if matter, _ := s.split(); len(matter) == 0 && foreignMatter().MatchString(s.text) {
			p.Warnings = append(p.Warnings, s.path+" has indented or TOML front matter, of which only the status is read: write it as YAML, with each key at the start of its line")
		}
		p.Tasks, order[t] = append(p.Tasks, t), padNumbers(t.ID)
	}
	slices.SortStableFunc(p.Tasks, func(a, b *Task) int { return cmp.Compare(order[a], order[b]) })
	if isBacklogFile(filepath.Base(sources[0].path)) {
		readAsBacklog(p, &words)
	}
	return p
}

func parseTaskFile(s *source, words *vocabulary) *Task {
	matter, body := s.split()
	t := &Task{ID: matter.Text("id"), Title: matter.Text("title"), File: s.path, Line: 1, source: s}
	if t.ID == "" {
		t.ID = idInName(filepath.Base(s.path))
	}
	if t.Title == "" {
		lines, _ := markdownLines(&source{text: body})
		t.Title = strings.TrimLeft(strings.TrimPrefix(firstHeading(lines), t.ID), ":-–— ")
	}
	status, _ := statusSpan(s, matter)
	old := s.text[status.start:status.end]
	t.Status = cmp.Or(words.learn(old), Pending)
	t.Done = isDone(t.Status)
	t.Optional = t.Status == "optional" || strings.EqualFold(matter.Text("optional"), "true")
	t.Parallel = strings.EqualFold(matter.Text("parallel"), "true")
	t.DependsOn = splitNames(slices.Concat(matter.List("dependencies"), matter.List("depends_on"), matter.List("depends-on"), matter.List("dependson"), matter.List("blocked_by")))
	t.restate = func(status string) []edit { return []edit{restateTaskFile(s, words.spell(status, old))} }
	t.details = func() { t.describeFile(matter, body) }
	return t
}

func idInName(name string) string {
	if id, _, _ := strings.Cut(name, " - "); isBacklogFile(name) {
		return id
	}
	return taskFileName().FindStringSubmatch(name)[1]
}

func (t *Task) describeFile(matter frontmatter.Fields, body string) {
	lines, _ := markdownLines(&source{text: body})
	t.Text = strings.TrimSpace(strings.ReplaceAll(body, "\r\n", "\n"))
	t.applyFields(readFields(lines))
	t.Phase, t.Priority, t.Agent = matter.Text("phase"), readPriority(matter.Text("priority")), matter.Text("agent")
	t.Preserves = t.Preserves || preserves(matter.Text("kind"))
	if files := matter.List("files"); len(files) > 0 {
		t.Files = files
	}
	if verify := matter.Text("verify"); verify != "" {
		t.Verify, t.VerifyRunnable = readVerify([]field{{value: verify}})
	}
}

func firstHeading(lines []line) string {
	for _, l := range lines {
		if level, title := l.heading(); level > 0 {
			return title
		}
	}
	return ""
}

// statusSpan finds the status in the front matter, or else in the body.
func statusSpan(s *source, matter frontmatter.Fields) (span edit, found bool) {
	if f, ok := matter["status"]; ok {
		return valueSpan(f), true
	}
	if m := bodyStatus().FindStringSubmatchIndex(s.text); m != nil {
		return edit{start: m[2], end: m[3]}, true
	}
	if block := foreignMatter().FindStringSubmatch(s.text); block != nil && len(matter) == 0 {
		for _, m := range foreignStatus().FindAllStringSubmatchIndex(block[0], -1) {
			if isOutermost := s.text[m[2]:m[3]] == block[1]; isOutermost {
				return valueSpan(frontmatter.Field{Raw: s.text[m[4]:m[5]], Offset: m[4]}), true
			}
		}
	}
	return edit{}, false
}

func valueSpan(f frontmatter.Field) edit {
	m := statusValue().FindStringSubmatchIndex(f.Raw)
	if m[2] < 0 {
		m[2] = len(strings.TrimRight(f.Raw[:m[1]], " \t"))
		m[3] = m[2]
	}
	return edit{start: f.Offset + m[2], end: f.Offset + m[3]}
}

func restateTaskFile(s *source, status string) edit {
	matter, _ := s.split()
	span, found := statusSpan(s, matter)
	eol := s.lineEnd()
	if !found && matter == nil {
		return edit{text: "---" + eol + "status: " + status + eol + "---" + eol}
	}
	if !found {
		at := strings.Index(s.text, "---")
		at += strings.Index(s.text[at:], "\n") + 1
		return edit{at, at, "status: " + status + eol}
	}
	// Of "Status: Ready for review" in a body only two words are read, but none may stay beside the new one.
	if _, inMatter := matter["status"]; !inMatter {
		span.end += len(moreWords().FindString(s.text[span.end:]))
	}
	if span.text = status; s.text[span.start-1] == ':' {
		span.text = " " + status
	}
	return span
}
