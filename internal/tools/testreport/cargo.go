package testreport

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	cargoCall   = lazy.Compile(`\bcargo +([+-]\S+ +)*test\b`)
	cargoBinary = lazy.Compile(`^ +Running (?:unittests )?(\S+) \(.*/([^/]+)-[0-9a-f]+\)`)
	cargoDocs   = lazy.Compile(`^ +Doc-tests (\S+)`)
	// A doc test's name holds a line number, which moves with any edit.
	cargoResult   = lazy.Compile(`^test (.+?)(?: \(line \d+\))?(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)`)
	cargoStatuses = map[string]TestStatus{"ok": Passed, "FAILED": Failed, "ignored": Skipped}
)

func (p project) cargoTest() string { return when(p.has("Cargo.toml"), "cargo test"+p.cargoScope()) }

func (p project) cargoScope() string {
	return when(strings.Contains(p.read("Cargo.toml"), "[workspace]"), " --workspace")
}

// notQuiet drops the flag that has a dot printed in place of each test's name.
const notQuiet = `for arg; do shift; case $arg in -q | --quiet) ;; *) set -- "$@" "$arg" ;; esac; done`

func prepareCargo(t *testRun) error {
	if !strings.Contains(t.command, "--no-fail-fast") {
		t.insert(cargoCall, "--no-fail-fast")
	}
	t.setenv("CARGO_TERM_COLOR", "never")
	t.setenv("CARGO_TERM_QUIET", "false")
	// Cargo trusts file times, so two copies of a tree must not share a build.
	if t.Copy || !project(t.Dir).has("target") && t.getenv("CARGO_TARGET_DIR") == "" {
		t.setenv("CARGO_TARGET_DIR", filepath.Join(cmp.Or(t.BuildDir, t.scratch), "target"))
	}
	t.leaveNo("Cargo.lock")
	return t.intercept("cargo", notQuiet)
}

// rustCrash matches the panics that no assertion makes. An assertion's own may say anything.
var rustCrash = lazy.Compile("(?m)^(called `(Option|Result)::|index out of bounds|attempt to |not (yet )?implemented|internal error: entered|(range|byte|slice) .*index|Error: )")

func crashedInRust(output, name string) bool {
	_, printed, found := strings.Cut(output, "\n---- "+name+" stdout ----\n")
	printed, _, _ = strings.Cut(printed, "\n---- ")
	printed, _, _ = strings.Cut(printed, "\nfailures:\n")
	return !found || rustCrash().MatchString(printed)
}

func readCargo(t *testRun) (Results, error) {
	var results Results
	group, listing := "", false
	for line := range strings.Lines(t.output) {
		if m := cargoBinary().FindStringSubmatch(line); m != nil {
			group = m[2] + " " + m[1]
		} else if m := cargoDocs().FindStringSubmatch(line); m != nil {
			group = m[1] + " docs"
		} else if m := cargoResult().FindStringSubmatch(line); m != nil && listing {
			status := cargoStatuses[m[2]]
			results.Tests = append(results.Tests, Test{
				Group: group, Path: strings.Split(m[1], "::"), Status: status, Asserted: status == Failed && !crashedInRust(t.output, m[1]),
			})
		}
		switch {
		case strings.HasPrefix(line, "running "):
			listing = true
		case line == "failures:\n", line == "successes:\n", strings.HasPrefix(line, "test result:"):
			listing = false // what follows is the tests' own output
		case strings.HasPrefix(line, "error: test failed") && listing:
			results.Broken = append(results.Broken, group)
		case strings.HasPrefix(line, "error: could not compile"):
			results.Broken = append(results.Broken, Everything)
		}
	}
	return results, nil
}
