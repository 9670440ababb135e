package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
)

// WriteMarkdown writes the report. No text from the run can become markup.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var p page
	p.heading(r)
	p.front(r)
	p.section("The run as a whole")
	p.task(r.Overall, "")
	p.sectionOf(len(r.Tasks), "Tasks")
	for _, t := range r.Tasks {
		p.task(t, "")
	}
	p.answers("Questions answered", r.Answers)
	p.usage(r.Hats)
	p.events(r)
	p.section("Next")
	p.line("%s", code(r.Next))
	_, err := io.WriteString(w, p.String())
	return err
}

// promptWidth keeps a long spec from filling the first screen.
const promptWidth = 200

type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) section(title string) { p.line("\n## %s\n", title) }

// sectionOf begins a section of so many things, unless there are none.
func (p *page) sectionOf(count int, title string) {
	if count > 0 {
		p.section(title)
	}
}

func (p *page) heading(r *Report) {
	p.line("# Run %s\n", escape(r.ID))
	p.verdict(r.Verdict, r)
	first, rest, _ := strings.Cut(abridge(r.Detail), "\n")
	p.line("- State: **%s**%s", escape(r.Headline()), phrase.After(": ", escape(first)))
	for line := range strings.Lines(rest) {
		if line = escape(strings.TrimPrefix(line, "- ")); line != "" {
			p.line("  - %s", escapeStart(line))
		}
	}
	if r.Spec != "" {
		p.line("- Spec: %s", code(r.Spec))
	}
	if r.Branch != "" {
		p.line("- Branch: %s", code(r.Branch))
	}
	p.line("- Prompt: %s", escape(plain.Line(r.Prompt, promptWidth)))
	p.line("- Started: %s", phrase.Moment(r.Started))
	p.line("- Iterations: %d, in %s", r.Iterations, seconds(r.Runtime))
	p.totals(r)
}

func (p *page) verdict(v Verdict, r *Report) {
	p.line("- Verdict: **%s**%s%s", v.Mark, bracketed(string(v.Level)), phrase.After(": ", escape(v.Note)))
	if n := len(r.TestLines()); n > 0 {
		p.line("- Changed tests: **%d**, listed below", n)
	}
	if n := r.Untested(); n > 0 {
		p.line("- Requirements with no test found: **%d** of %d", n, len(r.Requirements))
	}
}

func (p *page) totals(r *Report) {
	p.line("- Cost: %s", r.LabelledCost())
	if len(r.Tasks) > 0 {
		p.line("- Tasks: %s", r.tallied())
	}
	if none := r.Nothing(); none != "" {
		p.line("- %s", none)
	}
}

func (p *page) task(t Task, indent string) {
	p.line("%s- **%s**%s%s%s%s", indent, t.Mark, bracketed(string(t.Level)), phrase.After(" ", escape(t.Key)), phrase.After(": ", escape(t.Title)), phrase.After(" — ", escape(t.Note)))
	indent += "  "
	for _, c := range t.Commits {
		p.line("%s- commit %s%s", indent, code(git.ShortHash(c.Hash)), phrase.After(" ", escape(c.Subject)))
	}
	for _, c := range t.Checks {
		p.line("%s- check (%s)%s: %s%s", indent, escape(c.Kind), phrase.After(" ", code(c.Command)), c.Result(), phrase.After("; ", escape(c.Remarks())))
	}
	for _, part := range t.Tasks {
		p.task(part, indent)
	}
}

func (p *page) openMatters(r *Report) {
	p.sectionOf(len(r.Findings), "Open findings")
	for _, f := range r.Findings {
		p.line("- Finding %s (%s) of %s, from %s: %s", escape(f.ID), escape(f.Severity), escape(f.Review), escape(f.Source), escape(f.Text))
	}
	p.sectionOf(len(r.Questions), "Open questions")
	for _, q := range r.Questions {
		p.line("- From %s: %s%s", escape(history.Named(q.Hat, q.Item)), escape(q.Text), phrase.After(" Choices: ", escape(strings.Join(q.Choices, ", "))))
	}
}

func (p *page) answers(title string, answers []Answer) {
	p.sectionOf(len(answers), title)
	for _, a := range answers {
		p.line("- From %s: %s\n  - Answer: %s", escape(history.Named(a.Hat, a.Item)), escape(a.Question), escape(a.Reply()))
	}
}

func (p *page) usage(hats []HatUsage) {
	p.section("Time and cost by hat")
	p.line("| Hat | Turns | Jobs | Time | Tokens | Cost |\n|---|--:|--:|--:|--:|--:|")
	for _, u := range hats {
		p.line("| %s | %d | %d | %s | %d | %s |", escape(u.Label()), u.Turns, u.Jobs, seconds(u.Time), u.Tokens(), u.Cost())
	}
}

func (p *page) events(r *Report) {
	p.section("Events")
	p.line("<details><summary>%s</summary>\n", phrase.Count(len(r.Events), "event"))
	if r.EventsLeftOut > 0 {
		p.line("The first %d are left out here; `ralph report` lists them all.\n", r.EventsLeftOut)
	}
	for _, e := range r.Events {
		p.line("- %s #%d %s: %s%s", clock(e.Time), e.Iteration, escape(history.Named(e.Hat, e.Item)), code(e.Topic), phrase.After(" ", escape(e.Payload.Summary())))
	}
	p.line("\n</details>")
}
