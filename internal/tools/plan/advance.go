package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/frontmatter"
	"github.com/ralph/ralph/internal/text/lazy"
)

var fieldName = lazy.Compile(`^[a-z][\w-]*$`)

// Advance gives a task the nearest status that its format can hold. A TASK file
// also gets the date in each of the named fields of its front matter.
func (p *Plan) Advance(name, status, date string, fields []string) error {
	t, err := p.find(name)
	if err != nil {
		return err
	}
	if _, err := Mark(p.Path, name, p.nearest(normalStatus(status))); err != nil || p.Format != TaskFiles {
		return err
	}
	for _, field := range fields {
		if err := setField(t.File, field, date); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) nearest(status string) string {
	switch {
	case p.Format == TaskFiles || isDone(status):
		return status
	case p.Format == Markdown && status != Pending && slices.Contains(runnableStatuses, status):
		return boxStatuses["-"]
	}
	return Pending
}

// setField adds a field after the others. A file without front matter gets none.
func setField(path, name, value string) error {
	if !fieldName().MatchString(name) {
		return fmt.Errorf("%q cannot be the name of a field: give a word such as started_date", name)
	}
	s, err := readSource(path)
	if err != nil {
		return err
	}
	matter, _ := frontmatter.Parse(s.text)
	if len(matter) == 0 {
		return nil
	}
	e := edit{text: name + ": " + value + s.lineEnd()}
	for _, f := range matter {
		e.start = max(e.start, f.Offset+len(f.Raw))
	}
	e.end = e.start
	if f, present := matter[name]; present {
		e = edit{f.Offset, f.Offset + strings.IndexAny(f.Raw, "\r\n"), " " + value}
	}
	return files.Replace(path, s.edited(e), 0o644)
}
