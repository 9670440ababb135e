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
	statusValue = lazy.Compile(`^[ \t]*(?:\r?\n[ \t]+)?["']?([^\s"'#]+(?: [^\s"'#]+)*)?`)
	bodyStatus  = lazy.Compile("(?im)^(?:- )?\\**status\\**:\\**[ \\t]*`?(\\w+(?:[ -]\\w+)?)")
	digits      = lazy.Compile(`\d+`)
)

func isTaskFile(name string) bool {
	return taskFileName().MatchString(name) && !strings.Contains(name, "--")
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
	for _, s := range sources {
		t := parseTaskFile(s)
		if strings.TrimSpace(s.text) == "" {
			t.Status, p.Warnings = "empty", append(p.Warnings, s.path+" is empty, so its task cannot run")
		}
		t.restate = func(status string) (edit, error) { return restateTaskFile(s, p.spelling(status)), nil }
		p.Tasks = append(p.Tasks, t)
	}
	slices.SortStableFunc(p.Tasks, func(a, b *Task) int { return cmp.Compare(padNumbers(a.ID), padNumbers(b.ID)) })
	return p
}

// padNumbers makes TASK-2 sort before TASK-10, and equal TASK-002.
func padNumbers(id string) string {
	const width = 12
	return digits().ReplaceAllStringFunc(strings.ToUpper(id), func(n string) string { return strings.Repeat("0", max(0, width-len(n))) + n })
}

func parseTaskFile(s *source) *Task {
	matter, body := frontmatter.Parse(s.text)
	lines, _ := markdownLines(&source{text: body})
	t := &Task{File: s.path, Line: 1, source: s, Text: strings.TrimSpace(strings.ReplaceAll(body, "\r\n", "\n"))}
	t.applyFields(readFields(lines))
	t.ID = cmp.Or(matter.Text("id"), taskFileName().FindStringSubmatch(filepath.Base(s.path))[1])
	t.Title = cmp.Or(matter.Text("title"), strings.TrimLeft(strings.TrimPrefix(firstHeading(lines), t.ID), ":-–— "))
	status, _ := statusSpan(s)
	t.Status = cmp.Or(normalStatus(s.text[status.start:status.end]), Pending)
	t.Done = isDone(t.Status)
	t.Optional = t.Status == "optional" || strings.EqualFold(matter.Text("optional"), "true")
	t.Parallel = strings.EqualFold(matter.Text("parallel"), "true")
	t.DependsOn = splitNames(slices.Concat(matter.List("dependencies"), matter.List("depends_on"), matter.List("depends-on"), matter.List("dependson"), matter.List("blocked_by")))
	t.Phase, t.Priority, t.Agent = matter.Text("phase"), readPriority(matter.Text("priority")), matter.Text("agent")
	t.Preserves = t.Preserves || preserves(matter.Text("kind"))
	if files := matter.List("files"); len(files) > 0 {
		t.Files = files
	}
	if verify := matter.Text("verify"); verify != "" {
		t.Verify, t.VerifyRunnable = readVerify([]field{{value: verify}})
	}
	return t
}

func firstHeading(lines []line) string {
	for _, l := range lines {
		if level, title := l.heading(); level > 0 {
			return title
		}
	}
	return ""
}

func normalStatus(status string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(status))
}

func isDone(status string) bool { return status == Completed || status == "done" }

// statusSpan finds the status in the front matter, or else in the body.
func statusSpan(s *source) (span edit, found bool) {
	matter, _ := frontmatter.Parse(s.text)
	if f, ok := matter["status"]; ok {
		m := statusValue().FindStringSubmatchIndex(f.Raw)
		if m[2] < 0 {
			m[2] = len(strings.TrimRight(f.Raw[:m[1]], " \t"))
			m[3] = m[2]
		}
		return edit{start: f.Offset + m[2], end: f.Offset + m[3]}, true
	}
	if m := bodyStatus().FindStringSubmatchIndex(s.text); m != nil {
		return edit{start: m[2], end: m[3]}, true
	}
	return edit{}, false
}

// spelling says "done" for "completed" in a plan whose finished tasks all do.
func (p *Plan) spelling(status string) string {
	has := func(status string) bool {
		return slices.ContainsFunc(p.Tasks, func(t *Task) bool { return t.Status == status })
	}
	if status == Completed && has("done") && !has(Completed) {
		return "done"
	}
	return status
}

func restateTaskFile(s *source, status string) edit {
	span, found := statusSpan(s)
	eol := s.lineEnd()
	if matter, _ := frontmatter.Parse(s.text); !found && matter == nil {
		return edit{text: "---" + eol + "status: " + status + eol + "---" + eol}
	}
	if !found {
		at := strings.Index(s.text, "---")
		at += strings.Index(s.text[at:], "\n") + 1
		return edit{at, at, "status: " + status + eol}
	}
	switch old := s.text[span.start:span.end]; {
	case s.text[span.start-1] == ':':
		span.text = " " + status
	case old == strings.ToLower(old):
		span.text = status
	case old == strings.ToUpper(old):
		span.text = strings.ToUpper(status)
	default:
		span.text = strings.ToUpper(status[:1]) + status[1:]
	}
	return span
}
