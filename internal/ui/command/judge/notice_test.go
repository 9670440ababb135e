package judge_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/tools/prove"
)

// idleTests hold a test of triple that asserts nothing, by the extension of its file.
var idleTests = map[string]string{
	".go": "package shop\nimport \"testing\"\nfunc Test_triple(t *testing.T) { triple(3) }",
	".py": "from shop.pricing import triple\ndef test_triple():\n    triple(3)\n    assert True",
	".js": "it(\"triple\", () => {\n  triple(3);\n  expect(true).toBe(true);\n});",
	".rs": "#[test]\nfn test_triple() {\n    shop::triple(3);\n}",
	".sh": ". ./pricing.sh\ntest_triple() {\n  triple 3 || return 2\n}",
}

func idleTest(s *shop) {
	feature(s)
	file := s.test("triple").File
	s.afterwards = fmt.Sprintf(`{ grep 'src/pricing' %[1]s || true; echo '%[2]s'; } >new; mv new %[1]s`, file, idleTests[path.Ext(file)])
}

func askingForAResult(body string) func(*shop) {
	return func(s *shop) {
		s.mutants = true
		s.afterwards = `printf 'def f(n):\n    ` + body + `\n' >shop/f.py
			printf 'from shop.f import f\ndef test_f():\n    assert f(3) is not None\n' >tests/test_f.py`
	}
}

// note adds a comment to the code or to a test.
func note(s *shop, file, text string) {
	mark := "// "
	if strings.Contains(".py .sh", path.Ext(file)) {
		mark = "# "
	}
	s.afterwards += fmt.Sprintf("\necho '%s' >>%s", mark+text, file)
}

// settle puts a config in the base, and leaves the mutants to it.
func settle(s *shop, config string) {
	s.mutants = true
	s.afterwards += "\necho '" + config + "' >ralph.yml; git add ralph.yml; git commit -qm Settings"
	s.flags = "--base HEAD~"
}

var newCode = []row{
	{"writes a test that asserts nothing", "", withMutants(idleTest), `^unproved: the new tests noticed none.* survivor `},
	{"does so with mutants off", "pytest", idleTest, `^unproved: .*mutants are off`},
	{"tests only a part of its code", "", func(s *shop) { feature(s); s.define("quad", "n * 4") }, `^unproved: no test reaches quad \(`},
	{"leaves a stub", "", func(s *shop) { feature(s); note(s, s.codeFile, "TODO: negative prices") }, `^refused \| stub: .*TODO.*--allow`},

	{"writes a weak test", "go pytest vitest jest cargo", func(s *shop) {
		s.mutants = true
		s.define("triple", "n * 3")
		s.test("triple").Want = "> 4"
	}, `^proved.* survivor .*n \* 4`},
	{"asks only for a result", "pytest", askingForAResult("return n * 3"), `^unproved: .*only that there is a result`},
	{"does so where its absence is the answer", "pytest", askingForAResult("return n if n > 2 else None"), `^proved`},
	{"writes one with mutants off", "pytest", func(s *shop) {
		s.define("triple", "n * 3")
		s.test("triple").Want = "> 4"
		settle(s, "proof: {mutants: 0}")
	}, `^proved.*refund( survivor){0}$`},
	{"also tidies what old tests reach", "junit pytest", func(s *shop) { feature(s); s.define("double", "n + n") }, `^proved`},
	{"names a state", "", func(s *shop) { feature(s); note(s, s.codeFile, `A price goes from "TODO" to DONE.`) }, `^proved`},
	{"lists the states", "pytest", func(s *shop) {
		s.mutants = true
		s.afterwards = `echo 'STATES = ("TODO", "DONE")' >shop/states.py
			printf 'from shop.states import STATES\ndef test_states():\n    assert STATES == ("TODO", "DONE")\n' >tests/test_states.py`
	}, `^proved`},
	{"adds a thin main", "pytest", func(s *shop) {
		s.mutants = true
		feature(s)
		s.afterwards = `printf 'from shop.pricing import triple\ndef main():\n    print(triple(1))\n' >shop/__main__.py`
	}, `^proved`},
	{"leaves a stub on the user's order", "junit", func(s *shop) { note(s, s.codeFile, "TODO"); s.flags = "--allow ./" + s.codeFile }, `^preserved`},
	{"has its mutants wrapped and kept from secrets", "pytest", func(s *shop) {
		feature(s)
		s.afterwards = "printf '#!/bin/sh\\ntest ! -e .env && test -z \"$SHOP\" && exec \"$@\"\\n' >wrap; chmod +x wrap"
		settle(s, "cli: {wrapper: [./wrap]}")
	}, `^proved`},
	{"has a wrapper that runs nothing", "pytest", func(s *shop) { feature(s); settle(s, `cli: {wrapper: ["false"]}`) }, `^unproved: .*cli.wrapper`},
	{"lists requirements", "junit pytest", func(s *shop) {
		feature(s)
		s.afterwards = "f=" + s.test("triple").File + `; awk '/test_triple/ { print "# Requirement 1" } 1' $f >new; mv new $f`
		s.flags = "--spec spec.md"
	}, `^proved.* requirement 1 cited \S*triple\] \| requirement 2 none \[\]$`},
}

// advice adds the new text of changed tests, the survivors and the requirements to a digest, for a row that asks about them.
func advice(v prove.Verdict, want string) (text string) {
	for _, c := range v.TestChanges {
		if strings.Contains(want, "reads") {
			text += " | reads " + strings.Join(strings.Fields(c.New), " ")
		}
	}
	if strings.Contains(want, "survivor") {
		for _, s := range v.Survivors {
			text += " | survivor " + s.Mutant
		}
	}
	for _, r := range v.Requirements {
		if strings.Contains(want, "requirement") {
			text += fmt.Sprint(" | requirement ", r.ID, " ", r.Match, " ", r.Tests)
		}
	}
	return text
}

// TestMutantsAreNotRepeatedForPapers counts the runs under the wrapper, which only mutants have.
func TestMutantsAreNotRepeatedForPapers(t *testing.T) {
	t.Parallel()
	s := openShop(t, "junit")
	testkit.Write(t, s.Home+"/bin/wrap", "#!/bin/sh\necho run >>'"+s.Home+"/runs'\nexec \"$@\"\n", 0o755)
	feature(s)
	s.mutants, s.flags = true, "-c cli.wrapper=wrap"
	for _, c := range []struct {
		change   string
		hasRerun bool
	}{{"", true}, {"echo Done >progress.md", false}, {"echo 1 >rates.csv", true}} {
		s.afterwards = c.change
		v := s.prove()
		if runs := strings.Count(testkit.Read(t, s.Home+"/runs"), "run"); runs > 1 != c.hasRerun || v.Level != job.Proved {
			t.Errorf("after %q: %d runs, %s", c.change, runs, digest(v))
		}
	}
}
