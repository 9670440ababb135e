package workflows_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/cases"
	"github.com/ralph/ralph/internal/check/checker"
	"github.com/ralph/ralph/workflows"
)

func loadStock(tb testing.TB, name string, under ...hats.File) *hats.Workflow {
	tb.Helper()
	text, err := workflows.Read(name)
	if err != nil {
		tb.Fatal(err)
	}
	sources := hats.Sources{Files: append(under, hats.File{Role: hats.RoleHats, Name: name + ".yml", Text: text})}
	w, err := hats.Load(sources, hats.Options{Backends: hats.BuiltinBackends(), AllowUnsetParams: true})
	if err != nil {
		tb.Fatal(err)
	}
	return w
}

// withCases lists the stock workflows, the shared parts, and each other part that has cases.
func withCases() []string {
	names := slices.Concat(workflows.Names(), workflows.Parts())
	others, _ := fs.Glob(workflows.Files(), "*/*"+cases.Suffix)
	for _, path := range others {
		if name := strings.TrimSuffix(path, cases.Suffix); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func TestStockWorkflowsPassTheStrictCheck(t *testing.T) {
	for _, name := range withCases() {
		t.Run(name, func(t *testing.T) {
			w := loadStock(t, name)
			if len(w.Warnings) > 0 {
				t.Error(w.Warnings)
			}
			report := checker.Check(w, checker.Thorough)
			for _, f := range report.Findings {
				t.Error(f.Render())
			}
			if report.StoppedShort {
				t.Error(report.Summary())
			}
		})
	}
}

func TestStockWorkflowsKeepTheirEndsOverAProjectsOwn(t *testing.T) {
	project := hats.File{Role: hats.RoleProject, Name: "ralph.yml", Text: "event_loop: {starting_event: mine.start, completion_promise: MINE_DONE}"}
	for _, name := range workflows.Names() {
		t.Run(name, func(t *testing.T) {
			alone, over := loadStock(t, name).Loop, loadStock(t, name, project).Loop
			if over.StartingEvent != alone.StartingEvent || over.CompletionPromise != alone.CompletionPromise {
				t.Errorf("it runs from %s to %s", over.StartingEvent, over.CompletionPromise)
			}
		})
	}
}

func TestStockWorkflowsEndAtTheSameRefusal(t *testing.T) {
	for _, name := range workflows.Names() {
		if limit := loadStock(t, name).Loop.RefusalLimit; limit != 3 {
			t.Errorf("%s has a refusal_limit of %d: give it one in default_limits", name, limit)
		}
	}
}

func TestStockCasesPassAndCoverEveryEdge(t *testing.T) {
	for _, name := range withCases() {
		t.Run(name, func(t *testing.T) {
			w := loadStock(t, name)
			text, err := workflows.ReadCases(name)
			if err != nil {
				t.Fatalf("every stock workflow needs cases: %v", err)
			}
			results, err := cases.RunText(w, name+cases.Suffix, text)
			if err != nil {
				t.Fatal(err)
			}
			for _, r := range results {
				if len(r.Failures) > 0 {
					t.Errorf("%s:\n%s", r.Name, r.Render())
				}
			}
			for _, edge := range cases.Uncovered(cases.Coverage(w, results)) {
				t.Errorf("no case covers: %s", edge)
			}
		})
	}
}

func TestStockWorkflowsKeepTheUsersLimits(t *testing.T) {
	own := hats.File{Role: hats.RoleProject, Name: "ralph.yml", Text: "event_loop: {max_iterations: 7, max_runtime_seconds: 60, max_cost_usd: 2}"}
	for _, name := range workflows.Names() {
		if got := loadStock(t, name, own).Loop; got.MaxIterations != 7 || got.MaxRuntime != time.Minute || got.MaxCostUSD != 2 {
			t.Errorf("%s allows %d iterations, %s and $%v", name, got.MaxIterations, got.MaxRuntime, got.MaxCostUSD)
		}
	}
	if got := loadStock(t, "pipeline").Loop.MaxIterations; got != 2000 {
		t.Errorf("with no limit set, the pipeline allows %d iterations", got)
	}
}

func BenchmarkLoadAndCheck(b *testing.B) {
	for _, name := range workflows.Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				checker.Check(loadStock(b, name), checker.Thorough)
			}
		})
	}
}
