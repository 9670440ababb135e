package checker_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/checker"
)

func parse(tb interface{ Fatal(...any) }, text string) *hats.Workflow {
	w, err := hats.Parse("w.yml", text)
	if err != nil {
		tb.Fatal(err, "\n", text)
	}
	return w
}

func large(tb testing.TB) string {
	text, err := os.ReadFile("testdata/large.yml")
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// chain has n hats, each with a budget, that pass the work on or send it back.
func chain(n int) string {
	var text strings.Builder
	text.WriteString("version: 1\nevent_loop: {starting_event: t0, max_iterations: 1000}\nhats:\n")
	for i := range n {
		next := fmt.Sprint("t", i+1)
		if i == n-1 {
			next = "LOOP_COMPLETE"
		}
		fmt.Fprintf(&text, "  h%d: {triggers: [t%d], publishes: [%s, t%d], max_activations: 5, instructions: x}\n", i, i, next, max(0, i-2))
	}
	return text.String()
}

func BenchmarkCheck(b *testing.B) {
	for name, text := range map[string]string{"large": large(b), "25 hats": chain(25), "200 hats": chain(200)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				report := checker.Check(parse(b, text), checker.Thorough)
				b.ReportMetric(float64(report.States), "states")
			}
		})
	}
}
