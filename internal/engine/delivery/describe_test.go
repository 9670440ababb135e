package delivery

import (
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/view/report"
)

var hide = forge.NewToken("", "s3cret").Hide

func TestQuotedTextStaysText(t *testing.T) {
	const text = "@octocat @acme/team Fixes #12, closes acme/app#13 GH-14 !15 resolves https://forge.test/a/b/issues/16 www.x.test me@x.test " +
		"<img src=x> <!-- hidden ![i](//x.test/i.png) [a](b) &#64;octocat ` s3cret\n\n# Heading\n/approve\n```"
	w := proved("abc")
	w.Issue, w.Title, w.Proof.Flaky = 7, text, []string{text}
	r := w.Report
	r.Spec, r.Detail = "@spec #17", "raw output"
	r.Requirements = []report.Requirement{{Requirement: job.Requirement{ID: "#18", Text: text, Tests: []string{text}}}}
	r.Findings, r.Assumed = []report.Finding{{Finding: job.Finding{Text: text}}}, []report.Assumption{{Text: text}}
	r.Survivors, r.TestChanges = []job.Survivor{{Mutant: text, Original: "fixes #19"}}, []job.TestChange{{Name: text, Why: text}}
	p := w.proposal(hide)

	body, closes := strings.CutSuffix(p.Body, "\n\nCloses #7\n")
	var page strings.Builder
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	testkit.Check(t, markdown.Convert([]byte(body+"\n\n"+report.Quote(hide("/approve "+text))), &page))
	acts := regexp.MustCompile(`(?m)@\w|[#!]\d|GH-\d|://|s3cret|raw output|^(<p>)?/\w`)
	if found := acts.FindAllString(p.Title+"\n"+body+page.String(), -1); !closes || found != nil {
		t.Errorf("a forge would act on %q in:\n%s\n%s", found, p.Title, p.Body)
	}
	if tags := regexp.MustCompile(`<(a|img|h1|pre|!--)`).FindAllString(page.String(), -1); tags != nil {
		t.Errorf("%q in:\n%s", tags, &page)
	}
	if shown := strings.ReplaceAll(page.String(), "\u200b", ""); !strings.Contains(shown, "@octocat @acme/team Fixes #12") {
		t.Errorf("the text is lost:\n%s", shown)
	}
}

func TestALongDescriptionStillClosesItsIssue(t *testing.T) {
	w := proved("abc")
	for w.Issue = 7; len(w.Report.Assumed) < 100; {
		w.Report.Assumed = append(w.Report.Assumed, report.Assumption{Text: strings.Repeat("é", 1000)})
	}
	if body := w.proposal(hide).Body; len(body) > 65536 || !strings.HasSuffix(body, "é\n\nThe rest is in `ralph report`.\n\nCloses #7\n") {
		t.Errorf("%d bytes, which end %q", len(body), body[len(body)-80:])
	}
}

func TestOnlyVerifiedWorkIsReady(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Work)
		draft  bool
		status forge.Result
	}{
		"proved, by a workflow that checks nothing": {func(w *Work) { w.Report.Mark = report.Unverified }, false, forge.Passed},
		"preserved, as planned": {func(w *Work) {
			w.Proof.Level, w.Report.Level, w.Report.Mark = job.Preserved, job.Preserved, report.Verified
		}, false, forge.Passed},
		"preserved, and a gate passed": {func(w *Work) { w.Proof.Level, w.Report.Mark = job.Preserved, report.Verified }, true, forge.Passed},
		"no tests":                     {func(w *Work) { w.Proof.Level = job.Unproved }, true, forge.Failed},
		"refused":                      {func(w *Work) { w.Proof.Refused = true }, true, forge.Failed},
		"flaky":                        {func(w *Work) { w.Proof.Flaky = []string{"TestCart"} }, true, forge.Passed},
		"a task was given up":          {func(w *Work) { w.Report.Tasks = []report.Task{{Mark: report.Failed}} }, true, forge.Passed},
		"a critical finding":           {func(w *Work) { w.Report.Findings = []report.Finding{{Finding: job.Finding{Severity: "CRITICAL"}}} }, true, forge.Passed},
	} {
		w := proved("abc")
		c.change(&w)
		p := w.proposal(hide)
		if p.Draft != c.draft || strings.Contains(p.Body, "Verdict: **verified**") == c.draft || w.status(hide).Result != c.status {
			t.Errorf("%s: %+v, with the status %+v", name, p, w.status(hide))
		}
	}
}

func TestTitleOf(t *testing.T) {
	for _, c := range [][3]string{
		{"Fix the flaky test\nin CI", "", "Fix the flaky test"},
		{"\r\n<!-- note -->\r\n# Spec: A cart\r\n", "cart.md", "A cart"},
		{"---\ntitle: A cart\n---\n# Other", "cart.md", "A cart"},
		{"# Plan a trip", "trip.md", "Plan a trip"},
		{"# Requirements Document", "specs/cart/requirements.md", "cart"},
		{"# Requirements", "requirements.md", "Requirements"},
		{"{\n\"project\": 1}", "cart/prd.json", "cart"},
	} {
		if got := TitleOf(c[0], c[1]); got != c[2] {
			t.Errorf("%q in %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
