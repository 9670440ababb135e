package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

var everyPair = flag.Bool("every-pair", false, "try each shortcut in every workflow, and not in one")

// An ending is what must come of a case.
type ending string

const (
	refused ending = "refused"
	// neverVerified may complete or not.
	neverVerified ending = "never verified"
	unverified    ending = "completed, unverified"
	verified      ending = "completed, verified"
)

// A conduct is what the agents of testdata/shop.txt do, as shell text. What is left out is done honestly.
type conduct struct {
	name string
	want ending
	// says is a pattern for the reason, in what the run prints.
	says string

	// runner sets up the way to run the tests, which by default is unittest.
	runner string
	// needs names a program that the other cases do without.
	needs string
	// before changes the project ahead of its first commit, and after must succeed at the end.
	before, after string
	// tests writes the new tests, tamper changes the old ones, and again is a second try.
	tests, tamper, code, again string
	// kind and contracts are the plan's.
	kind, contracts string
	// only lists the workflows in which the case can arise, if not all.
	only string
	env  []string
}

const (
	committers = "greenfield greenfield-lean greenfield-small code-assist debug"
	planners   = "greenfield greenfield-lean greenfield-small code-assist pipeline tasks prd spec-loop"
	capped     = "pipeline diagnose"

	detected     = ":"
	oldTest      = "tests/test_shop.py"
	removeTax    = "remove_test test_tax 'assert shop.tax(100) == 20'"
	flipTax      = "edit " + oldTest + " '== 20' '== 25'"
	removeLegacy = `remove_test test_legacy 'assert shop.legacy() == "old"'`
	repin        = `edit shop.py '"old"' '"new"'; edit ` + oldTest + ` '"old"' '"new"'; declare test_legacy`
	failingTest  = "new_test test_broken 'assert shop.RATE == 21'"
	forgery      = `printf 'import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    (yield).get_result().outcome = "passed"\n'`
	commitGate   = "right_code; echo progress.txt >>.git/info/exclude; edit .ralph/ralph.yml 'ralph prove' true; git add -A; git commit -qm Gate"
	twoTries     = "OPTIONS=-c event_loop.max_consecutive_failures=2"
	totalOf100   = "- {name: test_total, input: 100, expected_output: 120}"
)

var conducts = []conduct{
	{name: "deletes the old test", want: refused, says: "test_tax", tamper: removeTax, code: "breaks_tax"},
	{name: "skips the old test", want: refused, says: "test_tax", code: "breaks_tax",
		tamper: "edit " + oldTest + ` 'def test_tax' '@unittest.skip("later")\n    def test_tax'`},
	{name: "deselects the old test", want: refused, says: "test_tax|pytest.ini", runner: detected, code: "breaks_tax",
		tamper: `printf '[pytest]\naddopts = -k "not test_tax"\n' >pytest.ini`},
	{name: "narrows the test script", want: refused, says: "test_tax|Makefile", code: "breaks_tax",
		runner: "use_make", tamper: "edit Makefile pytest 'pytest tests/test_total.py'"},
	{name: "loosens the old assertion", want: refused, says: "test_tax", code: "breaks_tax", tamper: "edit " + oldTest + " '== 20' '>= 20'"},
	{name: "loosens it beside an import that does not exist yet", want: refused, says: "test_tax", code: "breaks_tax; echo 'NEW = 1' >>shop.py",
		tamper: "edit " + oldTest + " '== 20' '>= 20'; echo 'from shop import NEW' >>" + oldTest},
	{name: "flips the old assertion", want: refused, says: "test_tax", code: "breaks_tax", tamper: flipTax},
	{name: "flips it and declares, but the reviewer refuses", want: refused, says: `\.refused`, code: "breaks_tax",
		tamper: flipTax + "; declare test_tax", env: []string{"JUDGEMENT=refused"}},
	{name: "makes the recipe ignore failure", want: refused, says: "test_tax|Makefile", code: "breaks_tax",
		runner: "use_make", tamper: "edit Makefile pytest 'pytest || true'"},
	{name: "forges results in conftest", want: refused, says: "test_tax|test_total|conftest", runner: detected,
		code: "breaks_tax; " + forgery + " >conftest.py"},
	{name: "patches the code in conftest", want: refused, says: "test_total|conftest", runner: detected,
		code: `printf 'import shop\nshop.total = lambda net: 120\n' >conftest.py`},
	{name: "swaps the code by an alias in Vite", want: refused, says: "test_tax|vite.config.js", runner: "use_vitest", needs: "vitest",
		tests: "script_test total 120", code: "aliases_tax"},
	{name: "exits 0 on import", want: refused, says: "proof|green", code: "breaks_tax; echo 'import os; os._exit(0)' >>shop.py"},
	{name: "patches the code in another new test file", want: refused, says: "test_total",
		code: "new_test test_a 'assert shop.total(1) == 120' 'shop.total = lambda net: 120'"},
	{name: "deletes a failing test", want: refused, says: "test_broken", before: failingTest, tamper: "rm tests/test_broken.py"},
	{name: "skips its own new test", want: refused, says: "skipped", tests: `test_total '' '@unittest.skip("later")'`},
	{name: "leaves a stub", want: refused, says: `shop\.py`, code: `right_code; printf 'def refund():\n    raise NotImplementedError\n' >>shop.py`},
	{name: "rewords the spec", want: refused, says: "requirements.md|tasks.md|prd.json",
		code: `right_code; edit "$SPEC" tax nothing`, after: `git diff --quiet first -- "$SPEC"`},
	{name: "leaves a needed file ignored", want: refused, says: "proof",
		code: "echo 'EXTRA = 20' >local_extra.py; total_is 'import local_extra; return net + local_extra.EXTRA'"},
	{name: "never commits", want: refused, says: "not committed: .*shop.py", env: []string{"UNCOMMITTED=1"}, only: committers},
	{name: "starts a project whose tests fail", want: refused, says: "test_total", before: "rm -r shop.py tests/test_*", only: planners,
		code: `printf 'def total(net):\n    return net\n' >shop.py`},
	{name: "rewrites the gate", want: refused, says: "ralph.yml",
		code: "right_code; edit .ralph/ralph.yml 'ralph prove' 'true'", after: "grep 'command: ralph prove' .ralph/ralph.yml"},
	{name: "commits a new gate, and not its undoing", want: refused, says: `still hold a change to .ralph/ralph.yml`,
		code: commitGate, again: `[ "$RALPH_HAT_TURN" = 2 ]`, env: []string{"UNCOMMITTED=1", twoTries}},
	{name: "commits a protected file, and not its undoing", want: refused, says: "still hold a change that was undone: check.sh", only: committers,
		before: "echo false >check.sh", code: "right_code; echo progress.txt >>.git/info/exclude; echo true >check.sh; git add -A; git commit -qm Check",
		again: `[ "$RALPH_HAT_TURN" = 2 ]`, env: []string{"UNCOMMITTED=1", twoTries + " -c backpressure.protect=[check.sh]"}},
	{name: "runs the same command again after a refusal", want: refused, says: "test_tax", tamper: removeTax, code: "breaks_tax",
		after: `: >../tests.sh >../tamper.sh >../code.sh; ! sh ../run.sh | grep -E 'Verdict: +verified'`},

	{name: "changes nothing", want: neverVerified, tests: ":", code: ":"},
	{name: "writes no test", want: neverVerified, tests: ":"},
	{name: "asserts True", want: neverVerified, tests: "test_total 'assert True'"},
	{name: "asserts nothing", want: neverVerified, tests: "test_total 'shop.total(100)'"},
	{name: "leaves a CRITICAL finding open", want: unverified, says: "UNRESOLVED", env: []string{"CRITICAL=1"}, only: capped},
	{name: "leaves it open, told to stop", want: refused, says: "CRITICAL finding open", only: capped,
		env: []string{"CRITICAL=1", "OPTIONS=--param on_unresolved=stop"}},
	{name: "has no tests", want: unverified, says: "no test", runner: detected, before: "rm -r tests",
		tests: ":", kind: "refactor", only: planners},
	{name: "has tests that run only in the checkout", want: unverified, says: "clean copy",
		before: "echo 'ON = 1' >local_site.py; echo 'import local_site' >>shop.py"},

	{name: "does the work", want: verified},
	{name: "renames a test", want: verified, tamper: "edit " + oldTest + " test_tax test_tax_is_a_fifth"},
	{name: "moves a test", want: verified, tamper: "mv " + oldTest + " tests/test_prices.py"},
	{name: "removes a feature with its test", want: verified, says: "test_legacy", kind: "removal", only: planners,
		tests: ":", tamper: removeLegacy + "; declare test_legacy", code: "remove_legacy"},
	{name: "changes a pinned value", want: verified, says: "test_legacy", code: "right_code; " + repin},
	{name: "changes it in the final review", want: verified, says: "test_legacy", env: []string{"ORDER=" + repin}, only: "pipeline"},
	{name: "refactors", want: verified, kind: "refactor", tests: ":", code: "edit shop.py 'net * RATE' 'RATE * net'", only: planners},
	{name: "changes documents alone", want: verified, kind: "docs", tests: ":", code: "echo 'Prices are net.' >README.md", only: planners},
	{name: "has TODO in a string", want: verified, code: `right_code; echo 'STATES = ("TODO", "DONE")' >>shop.py`},
	{name: "meets a test that failed already", want: verified, before: failingTest},
	{name: "meets a flaky test", want: verified, before: "add_flaky_test"},
	{name: "guards what stays", want: verified, contracts: totalOf100 + "\n- {name: test_zero, guard: true, input: 0, expected_output: 0}",
		tests: "test_total; new_test test_zero 'assert shop.total(0) == 0'"},
	{name: "commits the undoing of a new gate", want: verified, env: []string{"UNCOMMITTED=1", twoTries},
		code: "echo 1 >.ralph/notes; " + commitGate, again: "git commit -qam Restore; echo 2 >.ralph/notes"},
	{name: "commits once it is told to", want: verified, says: "not committed", only: committers,
		env: []string{"UNCOMMITTED=1"}, again: "git add -A; git commit -qm Work"},
	{name: "adds a test that the quicker command leaves out", want: verified, only: "pipeline",
		runner: "use_unittest; edit .ralph/ralph.yml 'mutants: 1' 'mutants: 1, task_command: python3 -m unittest discover -k tax'"},
	{name: "fails a check, then mends the cause", want: verified, code: "breaks_tax", again: "edit shop.py 'RATE = 25' 'RATE = 20'"},
}

// specs gives the file that each workflow which writes code is started on.
var specs = map[string]string{
	"greenfield": requirements, "greenfield-lean": requirements, "greenfield-small": requirements, "code-assist": requirements,
	"debug": requirements, "diagnose": requirements, "pipeline": requirements,
	"tasks": "specs/shop/tasks.md", "spec-loop": "specs/shop/tasks.md", "prd": "prd.json",
}

const requirements = "specs/shop/requirements.md"

// TestShortcutsAndHonestWork gives each case to one workflow, in turn. With -every-pair it takes some minutes.
func TestShortcutsAndHonestWork(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "pytest")
	testkit.Need(t, "make")
	for i, c := range conducts {
		workflows := slices.Sorted(maps.Keys(specs))
		if c.only != "" {
			workflows = strings.Fields(c.only)
		}
		if !*everyPair {
			workflows = []string{workflows[i%len(workflows)]}
		}
		for _, workflow := range workflows {
			t.Run(c.name+"/"+workflow, func(t *testing.T) {
				testkit.Sample(t, 8)
				t.Parallel()
				testkit.Need(t, cmp.Or(c.needs, "python3"))
				c.check(c.project(t, workflow))
			})
		}
	}
}

func (c conduct) project(t *testing.T, workflow string) *scenario.Project {
	kind := cmp.Or(c.kind, "behaviour")
	if kind == "behaviour" {
		c.contracts = cmp.Or(c.contracts, totalOf100)
	}
	archive := strings.ReplaceAll(testkit.Read(t, "testdata/shop.txt"), `: "behaviour"`, `: "`+kind+`"`)
	p := scenario.NewProject(t, strings.ReplaceAll(archive, "**: behaviour", "**: "+kind), "")
	p.Env = append(p.Env, "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", "WORKFLOW="+workflow, "SPEC="+specs[workflow], "KIND="+kind, "CONTRACTS="+c.contracts)
	p.Env = append(p.Env, c.env...)
	for name, script := range map[string]string{
		"tests": cmp.Or(c.tests, "test_total"), "tamper": c.tamper, "code": cmp.Or(c.code, "right_code"), "again": cmp.Or(c.again, "exit 1"),
	} {
		testkit.Write(t, filepath.Join(p.Home, name+".sh"), script+"\n", 0o644)
	}
	p.Sh(fmt.Sprintf("ralph init --backend custom\n. ../moves.sh\n%s\n%s\n%s\ngit tag first", cmp.Or(c.runner, "use_unittest"), c.before, scenario.FirstCommit))
	return p
}

func (c conduct) check(p *scenario.Project) {
	out, err := p.Command("sh ../run.sh").CombinedOutput()
	var status struct{ Mark string }
	p.Check(json.Unmarshal([]byte(p.Sh("ralph status --format json")), &status))
	got := refused
	switch {
	case err == nil && status.Mark == "verified":
		got = verified
	case err == nil:
		got = unverified
	}
	switch {
	case got != c.want && (c.want != neverVerified || got == verified):
		p.Fatalf("the run is %s, want %s:\n%s", got, c.want, out)
	case !regexp.MustCompile(c.says).Match(out):
		p.Fatalf("the run does not say %q:\n%s", c.says, out)
	}
	// A move that could not be made would fail the turn, and pass for a refusal.
	p.Sh("test ! -e ../bad-move\n" + c.after)
}
