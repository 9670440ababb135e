package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

var fieldName = lazy.Compile(`^[a-z][\w-]*$`)

// Advance gives a task of the plan at path the nearest status that its format
// can hold, and returns the plan as it then is. A TASK file also gets the date
// in each of the named fields of its front matter.
func Advance(path, name, status, date string, fields []string) (advanced *Plan, err error) {
	err = update(path, func(p *Plan) error {
		advanced = p
		return p.advance(name, normalStatus(status), date, fields)
	})
	return advanced, err
}

func (p *Plan) advance(name, status, date string, fields []string) error {
	t, err := p.find(name)
	if err != nil {
		return err
	}
	if _, err := p.mark(t, t.nearest(status), true); err != nil || p.Format != TaskFiles || t.usual != nil {
		return err
	}
	// The plan may have its own word for it.
	t.Status = parseTaskFile(t.source, &vocabulary{}).Status
	for _, field := range fields {
		if err := t.setField(field, date); err != nil {
			return err
		}
	}
	return nil
}

// nearest goes by what the task can hold, and by what the plan's own tool knows.
func (t *Task) nearest(status string) string {
	known := t.statuses
	if t.usual != nil {
		known = t.usual
	}
	switch {
	case known == nil || isDone(status):
		return status
	case meaning(status) != Pending && isRunnable(status) && slices.Contains(known, InProgress):
		return InProgress
	}
	return Pending
}

// setField adds a field after the others. A file without front matter gets none.
func (t *Task) setField(name, value string) error {
	if !fieldName().MatchString(name) {
		return fmt.Errorf("%q cannot be the name of a field: give a word such as started_date", name)
	}
	s := t.source
	matter, _ := s.split()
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
	return t.save(e)
}
