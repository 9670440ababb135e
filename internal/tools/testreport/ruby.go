package testreport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
)

var rspecCall = lazy.Compile(`\brspec\b`)

func (p project) rspecTest() string {
	return when(p.has(".rspec", "spec/spec_helper.rb", "spec/*_spec.rb", "spec/*/*_spec.rb"), p.bundled("rspec"))
}

func (p project) bundled(program string) string {
	return p.own("bin/"+program, when(p.has("Gemfile"), "bundle exec ")+program)
}

func prepareRSpec(t *testRun) error {
	t.leaveNo("coverage")
	t.setenv("SPEC_OPTS", t.getenv("SPEC_OPTS")+" --no-fail-fast --format progress --format json --out "+proc.Quote(t.reportPath()))
	return nil
}

type rspecReport struct {
	Examples []struct {
		Description, Status string
		FullDescription     string `json:"full_description"`
		// ID begins with the spec's file, even for an example that another file shares.
		ID        string
		Exception struct{ Class string }
	}
	Summary struct {
		Errors int `json:"errors_outside_of_examples_count"`
	}
}

var rspecStatuses = map[string]TestStatus{"passed": Passed, "failed": Failed, "pending": Skipped}

func readRSpec(t *testRun) (results Results, _ error) {
	var report rspecReport
	if err := json.Unmarshal([]byte(cmp.Or(t.report(), "{}")), &report); err != nil {
		return results, fmt.Errorf("reading RSpec's report: %w", err)
	}
	for _, e := range report.Examples {
		file, _, _ := strings.Cut(e.ID, "[")
		status, class := rspecStatuses[e.Status], e.Exception.Class
		results.Tests = append(results.Tests, Test{
			Group: path.Clean(file), Status: status,
			Path:     []string{strings.TrimSpace(strings.TrimSuffix(e.FullDescription, e.Description)), e.Description},
			Errored:  status == Failed && (class == "NameError" || class == "LoadError"),
			Asserted: status == Failed && strings.HasPrefix(class, "RSpec::"),
		})
	}
	// One file that does not load keeps all from running.
	if report.Summary.Errors > 0 {
		results.Broken = []string{Everything}
	}
	return results, nil
}
