package judge

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/diff"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/prove"
)

// A style lays out a verdict. It is given text that agents wrote, and makes it safe.
type style interface {
	title(text string) string
	heading(text string) string
	item(text string) string
	// detail and block belong to the item before.
	detail(text string) string
	block(text string) string
}

const mostNames = 15

// describe tells a verdict in the order in which a person needs it.
func describe(v prove.Verdict, s style) string {
	text := s.title(strings.ToUpper(v.Summary[:1]) + v.Summary[1:])
	switch {
	case v.Command == "":
	case v.Head == "":
		text += s.item("with " + v.Command)
	default:
		text += s.item(fmt.Sprintf("%s to %s, with %s", cmp.Or(git.ShortHash(v.Base), "nothing"), git.ShortHash(v.Head), v.Command))
	}
	text += section(s, "Problems", v.Problems, func(p prove.Problem) string { return s.item(p.Message) + s.detail("To go on: "+p.Cure) })
	text += section(s, "Changed tests", v.TestChanges, func(c job.TestChange) string { return describeChange(c, s) })
	text += describeRequirements(v, s)
	text += section(s, "Wrong code that no new test noticed", v.Survivors, func(m job.Survivor) string {
		return s.item(fmt.Sprintf("%s:%d", m.File, m.Line)) + s.block(marked("- ", m.Original)+marked("+ ", m.Mutant))
	})
	for _, list := range []struct {
		heading string
		names   []string
	}{
		{"New tests", v.NewTests}, {"Vanished", v.Vanished}, {"Edited, though they would pass as they were", v.Rewritten}, {"Flaky", v.Flaky},
		{"Failing before the change", v.FailingBefore}, {"Skipped", v.Skipped}, {"Not committed, and so not judged", v.Uncommitted},
	} {
		text += section(s, list.heading, phrase.Few(list.names, mostNames), s.item)
	}
	if v.Output != "" {
		text += s.heading("Output") + s.block(v.Output)
	}
	return text
}

func section[T any](s style, heading string, items []T, describe func(T) string) (text string) {
	if len(items) > 0 {
		text = s.heading(heading)
	}
	for _, item := range items {
		text += describe(item)
	}
	return text
}

func describeRequirements(v prove.Verdict, s style) string {
	if v.Spec != "" && len(v.Requirements) == 0 {
		return s.heading("Requirements") + s.item(v.Spec+" lists none: give each a bullet, a number or an id such as FR-1")
	}
	return section(s, "Requirements", v.Requirements, func(r job.Requirement) string {
		return s.item(r.ID+" "+r.Text) + s.detail(strings.TrimSuffix(r.Match.Phrase()+": "+phrase.Names(r.Tests), ": "))
	})
}

func describeChange(c job.TestChange, s style) string {
	name := c.Name
	if c.File != c.Name && c.File != "" {
		name += " (" + c.File + ")"
	}
	status := string(c.Status)
	if c.By != "" {
		status += " by a " + c.By
	}
	text := s.item(fmt.Sprintf("%s: %s, %s", name, c.Kind, status))
	if c.Why != "" {
		text += s.detail("Why: " + c.Why)
	}
	if change := diff.Of(c.Old, c.New); change != "" {
		text += s.block(marked("", change))
	}
	return text
}

const mostLines = 80

func marked(mark, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return mark + strings.Join(phrase.Few(strings.Split(strings.Trim(text, "\n"), "\n"), mostLines), "\n"+mark) + "\n"
}

func indented(margin, text string) string {
	return margin + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+margin) + "\n"
}

type terminal struct{}

func (terminal) title(text string) string   { return text + "\n" }
func (terminal) heading(text string) string { return "\n" + text + "\n" }
func (terminal) item(text string) string    { return indented("  ", text) }
func (terminal) detail(text string) string  { return indented("    ", text) }
func (terminal) block(text string) string   { return indented("    ", text) }

type markdown struct{}

func (markdown) title(text string) string   { return "## " + escaped(text) + "\n\n" }
func (markdown) heading(text string) string { return "\n### " + text + "\n\n" }
func (markdown) item(text string) string    { return "- " + escaped(text) + "\n" }
func (markdown) detail(text string) string  { return "  - " + escaped(text) + "\n" }

func (markdown) block(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return indented("  ", fence+"diff\n"+strings.TrimRight(text, "\n")+"\n"+fence)
}

func escaped(text string) string {
	var out strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if strings.ContainsRune("\\`*_[]<>&#|~", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
