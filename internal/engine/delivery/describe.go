package delivery

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/frontmatter"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/report"
)

// StatusName is that of the status which carries the proof.
const StatusName = "ralph/proof"

const (
	titleWidth = 100
	// longestBody is within the 65,536 characters that GitHub takes.
	longestBody = 60_000
)

func (w Work) status(hide func(string) string) forge.Status {
	s := forge.Status{Name: StatusName, Result: forge.Passed, Summary: hide(w.Proof.Summary)}
	if w.Proof.Refused || w.Proof.Level != job.Proved && w.Proof.Level != job.Preserved {
		s.Result = forge.Failed
	}
	return s
}

// Doubt says why the work opens as a draft, or is "".
func (w Work) Doubt() string {
	p, r := w.Proof, w.Report
	// The plan may have said that the work adds no behaviour.
	asPlanned := p.Level == job.Preserved && r.Level == job.Preserved && r.Mark == report.Verified
	switch {
	case p.Refused || p.Level != job.Proved && !asPlanned:
		return cmp.Or(p.Summary, "no test shows that it works")
	case len(p.Flaky) > 0:
		return "passed only when tried again: " + strings.Join(phrase.Few(p.Flaky, 5), ", ")
	}
	return r.Doubt()
}

func (w Work) proposal(hide func(string) string) forge.Proposal {
	verdict := report.Verdict{Mark: report.Verified, Level: w.Proof.Level, Note: w.Doubt()}
	if verdict.Note != "" {
		verdict.Mark = report.Unverified
	}
	body := hide(w.Report.Description(verdict))
	if len(body) > longestBody {
		body = body[:strings.LastIndexByte(body[:longestBody], '\n')] + "\n\nThe rest is in `ralph report`.\n"
	}
	if w.Issue != 0 {
		body += fmt.Sprintf("\nCloses #%d\n", w.Issue)
	}
	title := cmp.Or(plain.Line(hide(cmp.Or(w.Title, TitleOf(w.Report.Prompt))), titleWidth), w.Branch)
	return forge.Proposal{Base: w.Base, Title: report.Defuse(title), Body: body, Draft: verdict.Note != ""}
}

// TitleOf returns a prompt's first line of words.
func TitleOf(prompt string) string {
	fields, body := frontmatter.Parse(prompt)
	for line := range strings.Lines(fields.Text("title") + "\n" + body) {
		if line = strings.Trim(line, "#=-*{}[] \t\r\n"); line != "" && !strings.HasPrefix(line, "<!--") {
			return line
		}
	}
	return ""
}
