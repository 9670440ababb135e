package checker_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/cases"
	"github.com/ralph/ralph/internal/check/checker"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// verdicts gives each finding as its rule, with ! for an error and ? for a possible one.
func verdicts(report *checker.Report) string {
	var all []string
	for _, f := range report.Findings {
		verdict := f.Rule
		if f.Severity == hats.Error {
			verdict += "!"
		}
		if f.Possible {
			verdict += "?"
		}
		all = append(all, verdict)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// replay fails unless each of a report's traces passes as a case.
func replay(t interface{ Fatal(...any) }, w *hats.Workflow, report *checker.Report) {
	drafts := cases.FromReport(w, report)
	if len(drafts) == 0 {
		return
	}
	text := cases.Write("", drafts...)
	results, err := cases.RunText(w, "traces", text)
	if err != nil {
		t.Fatal(err, "\n", text)
	}
	for _, r := range results {
		if len(r.Failures) > 0 {
			t.Fatal(r.Render(), text)
		}
	}
}

// TestRules checks each workflow in testdata/rules.txt, whose heading gives its
// findings, and the fewest and most turns.
func TestRules(t *testing.T) {
	text, err := os.ReadFile("testdata/rules.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(text), "\n== ")[1:] {
		heading, workflow, _ := strings.Cut(section, "\n")
		name, want, _ := strings.Cut(heading, ": ")
		t.Run(name, func(t *testing.T) {
			w := parse(t, workflow)
			report := checker.Check(w, checker.Thorough)
			if got := strings.TrimSpace(fmt.Sprintf("%d..%d %s", report.Fewest, report.Most, verdicts(report))); got != want {
				t.Errorf("got %s, want %s", got, want)
				for _, f := range report.Findings {
					t.Log(f.Render())
				}
			}
			replay(t, w, report)
		})
	}
}

func TestALargeSoundWorkflowHasNoFindings(t *testing.T) {
	w := parse(t, large(t))
	report := checker.Check(w, checker.Thorough)
	if got := verdicts(report); got != "" || report.StoppedShort || report.States > 1000 {
		t.Errorf("found %q; %s", got, report.Summary())
	}
	replay(t, w, report)
}

// Thinning must not hide what lies behind a budget of 20 and two grants of 10.
func TestADeadEndBehindLargeBudgetsIsFound(t *testing.T) {
	text := strings.Replace(large(t), "give_up: {triggers: [stuck.exhausted, tester.exhausted], publish: skipped}",
		"give_up: {triggers: [tester.exhausted], publish: skipped}\n  lost: {triggers: [stuck.exhausted], run: {command: x, ok: t}}\n"+
			"  picky: {triggers: [t], when: item.easy, publish: skipped}\n  mute: {triggers: [t], publishes: [nowhere], instructions: x}", 1)
	w := parse(t, text)
	report := checker.Check(w, checker.Thorough)
	at := slices.IndexFunc(report.Findings, func(f checker.Finding) bool { return f.Rule == "dead-end" })
	if at < 0 {
		t.Fatalf("found only %q", verdicts(report))
	}
	builds := slices.DeleteFunc(slices.Clone(report.Findings[at].Trace.Steps), func(s checker.Step) bool { return s.Hat != "builder" })
	if len(builds) != 40 {
		t.Errorf("the trace has %d turns of builder, want 40", len(builds))
	}
	replay(t, w, report)
}

func TestASearchThatStopsShortSaysSoAndClaimsNothing(t *testing.T) {
	report := checker.Check(parse(t, chain(25)), 10)
	if got := verdicts(report); got != "" || !strings.Contains(report.Summary(), "stopped short") {
		t.Errorf("found %q; %s", got, report.Summary())
	}
}

func TestRealFiles(t *testing.T) {
	shared := testkit.Shared(t)
	files, _ := filepath.Glob(filepath.Join(shared, "corpus", "hats", "*"))
	for _, file := range append(files, filepath.Join(shared, "reference", "greenfield-as-found.yml")) {
		text, _ := os.ReadFile(file)
		w, err := hats.Parse(file, string(text))
		if err != nil {
			continue
		}
		report := checker.Check(w, checker.Thorough)
		if report.Count(hats.Error) > 0 || report.StoppedShort {
			t.Errorf("%s: %s; %s", file, verdicts(report), report.Summary())
		}
		replay(t, w, report)
		if !slices.Contains(files, file) {
			if diff := cmp.Diff("silent-approval starved-hat unpublished-trigger untaken-topic untaken-topic", verdicts(report)); diff != "" {
				t.Error(diff)
			}
		}
	}
}
