package delivery

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/frontmatter"
	"github.com/ralph/ralph/internal/text/lazy"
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

// doubt says why the work opens as a draft, or is "".
func (w Work) doubt() string {
	p, r := w.Proof, w.Report
	// The plan may have said that the work adds no behaviour.
	asPlanned := p.Level == job.Preserved && r.Level == job.Preserved && r.Mark == report.Verified
	switch {
	case p.Refused || p.Level != job.Proved && !asPlanned:
		return cmp.Or(p.Summary, "no test shows that it works")
	case len(p.Flaky) > 0:
		return "passed only when tried again: " + phrase.Names(p.Flaky)
	}
	return r.Doubt()
}

func (w Work) proposal(hide func(string) string) forge.Proposal {
	doubt := w.doubt()
	verdict := report.Verdict{Mark: report.Verified, Level: w.Proof.Level, Note: strings.TrimPrefix(cmp.Or(doubt, w.Proof.Summary), string(w.Proof.Level)+": ")}
	if doubt != "" {
		verdict.Mark = report.Unverified
	}
	body := hide(w.Report.Description(verdict))
	if len(body) > longestBody {
		body = body[:strings.LastIndexByte(body[:longestBody], '\n')] + "\n\nThe rest is in `ralph report`.\n"
	}
	if w.Replaces != 0 {
		body += fmt.Sprintf("\nThis goes on from #%d, whose base was deleted.\n", w.Replaces)
	}
	if w.Issue != 0 {
		body += fmt.Sprintf("\nCloses #%d\n", w.Issue)
	}
	title := cmp.Or(plain.Line(hide(cmp.Or(w.Title, TitleOf(w.Report.Prompt, w.Report.Spec))), titleWidth), w.Branch)
	return forge.Proposal{Base: w.Base, Title: report.Defuse(title), Body: body, Draft: doubt != ""}
}

// News says in a line what has become of the work.
func (w Work) News(pull forge.Pull) string {
	switch {
	case pull.State != forge.Open:
		return fmt.Sprintf("the pull request %s is %s, so nothing was pushed", pull.URL, pull.State)
	case pull.Draft && w.doubt() != "":
		return fmt.Sprintf("draft pull request: %s (%s)", pull.URL, w.doubt())
	}
	return fmt.Sprintf("pull request: %s (%s)", pull.URL, w.Proof.Summary)
}

// boilerplate is how templates begin a title, or all of it.
var boilerplate = lazy.Compile(`(?i)^((product )?requirements?|(feature )?spec(ification)?|prd|prompt|tasks?|(implementation )?plan)( document)?(\s*[:—–]\s*|$)`)

// TitleOf returns a prompt's first line of words, or else the name of its file or folder.
func TitleOf(prompt, path string) string {
	fields, body := frontmatter.Parse(prompt)
	var title string
	for line := range strings.Lines(fields.Text("title") + "\n" + body) {
		if line = strings.Trim(line, "#=-* \t\r\n"); line != "" && !strings.HasPrefix(line, "<!--") {
			title = line
			break
		}
	}
	names := []string{title, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), filepath.Base(filepath.Dir(path))}
	if filepath.Ext(path) == ".json" {
		names = names[1:]
	}
	for _, name := range names {
		if name = boilerplate().ReplaceAllString(name, ""); name != "" && name != "." {
			return name
		}
	}
	return title
}
