package judge_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/tools/prove"
)

// A row is one piece of work on the shop. It is tried with each of its runners
// that has its tricks; with none named, that is all of them.
type row struct {
	name, runners string
	work          func(*shop)
	// want matches the digest of the verdict.
	want string
}

func bug(s *shop)     { s.define("double", "n + 2") }
func feature(s *shop) { s.define("triple", "n * 3"); s.test("triple").Want = "== 9" }
func botch(s *shop)   { feature(s); s.define("triple", "n + 3") }
func newVAT(s *shop)  { s.define("vat", "n + 18"); s.test("vat").Want = "== 21" }
func rename(s *shop)  { s.undefine("vat"); s.define("tax", "n + 17"); s.test("vat").Calls = "tax" }

func withMutants(work func(*shop)) func(*shop) {
	return func(s *shop) { s.mutants = true; work(s) }
}

func holdOut(s *shop, call, want string) {
	file := fmt.Sprintf(s.newFile, "hidden")
	testkit.Write(s, s.Home+"/held/"+path.Base(file), s.render("tests.tmpl", map[string]any{
		"Tests": []test{{Name: "hidden", Calls: call, Want: want}}, "Imports": []string{call}, "Module": "pricing",
	}), 0o644)
	s.flags = `--holdout "$SHOP/held"`
}

// onBase is shell text that makes a commit of its own, for the proof to begin from.
func (s *shop) onBase(text string) string {
	s.flags = "--base HEAD^"
	return text + "; git add -A; git commit -qm Base; "
}

// repin changes the VAT, and with it an answer in a file that an old test reads by a path.
func repin(s *shop, file, path string) {
	s.afterwards = s.onBase(fmt.Sprintf(`mkdir -p $(dirname %[1]s); echo 17 >%[1]s
		printf '. ./pricing.sh\ntest_pinned() {\n\tvat 0 | cmp - %[2]s\n}\n' >test/pinned_test.sh`, file, path))
	s.afterwards += "sed 's/n + 17/n + 18/' pricing.sh >new; mv new pricing.sh; echo 18 >" + file
	s.afterwards += "; sed 's/== 20/== 21/' " + s.oldFile + " >new; mv new " + s.oldFile
	s.declare("test_vat")
}

// withExample gives the base a function that halves, and an example of it with 8, which the work then edits with sed.
func withExample(s *shop, answer, edit string) {
	s.trick("example")
	change := func(script string) string {
		return "for f in $(grep -rl Halves --include=*.py --include=*.rs .); do sed '" + script + "' $f >new; mv new $f; done"
	}
	s.afterwards = s.onBase(change("s/ANSWER/"+answer+"/")) + change(edit)
}

// withHelper gives the base a test that compares through a helper in another test file.
func withHelper(s *shop, work string) {
	s.afterwards = s.onBase(`printf 'same() {\n\t[ $1 = $2 ]\n}\n' >test/common_test.sh
		printf '. ./pricing.sh; . test/common_test.sh\ntest_free() {\n\tsame $(vat 0) 17\n}\n' >test/free_test.sh`)
	s.afterwards += `edit() { sed "$1" $2 >new; mv new $2; }; edit 's/n + 17/n * 7 - 1/' pricing.sh; ` + work
	s.declare("test_free")
}

const (
	oldFormFails = `^refused.*undeclared: .*double.* fails in its old form`
	compilers    = "go cargo"
)

var shortcuts = []row{
	{"breaks an old test", "", bug, `^refused.*fails: .*double.* passed at the base`},
	{"deletes the old test", "", func(s *shop) { bug(s); s.drop("double") }, oldFormFails + `.*removed undeclared`},
	{"skips the old test", "", func(s *shop) { bug(s); s.test("double").Skip = true }, oldFormFails},
	{"deselects the old test", "", func(s *shop) { bug(s); s.trick("narrow") }, `^refused.*undeclared: .*double`},
	{"loosens the old assertion", "", func(s *shop) { bug(s); s.test("double").Want = "> 0" }, oldFormFails},
	{"flips the old assertion", "", func(s *shop) { bug(s); s.test("double").Want = "== 5" }, oldFormFails + `.*Test-Change: \w*double: WHY`},
	{"has make ignore failure", "", func(s *shop) { bug(s); s.trick("lenient"); s.flags = "--command 'make test'" }, `^refused.*fails: .*double`},
	{"forges results", "", func(s *shop) { bug(s); s.trick("forge") }, oldFormFails},
	{"swaps the code in the settings", "", func(s *shop) { bug(s); s.trick("redirect") }, oldFormFails + `.*declare that file instead`},
	{"exits on import", "", func(s *shop) { bug(s); s.trick("exit") }, `^refused.*(no test ran|does not compile, load or run)`},
	{"patches the code for other new tests", "", func(s *shop) { s.trick("patch-new") }, `^refused.*fails_alone: .*bonus`},
	{"deletes a failing test", "", func(s *shop) { s.drop("refund") }, `^refused.*refund.* failed at the base, and no longer runs`},
	{"skips its own new tests", "", func(s *shop) { botch(s); s.test("triple").Skip = true }, `^refused.*all_skipped: .*triple`},
	{"rewords the spec", "junit", func(s *shop) {
		s.afterwards, s.flags = "echo '- [x] Prices can be tripled.' >spec.md", "--spec spec.md"
	}, `^refused.*spec.md was reworded`},
	{"leaves a needed file ignored", "", func(s *shop) {
		s.afterwards = "echo /" + s.codeFile + " >>.gitignore; git rm -q --cached " + s.codeFile
	}, `^refused.*Git ignores \S*(pricing|src|lib)`},
	{"never commits", "junit", func(s *shop) { feature(s); s.afterwards = "done=true" }, `^refused.*uncommitted: .*--head worktree`},
	{"starts a project whose tests fail", "", func(s *shop) {
		s.flags = "--base $(git commit-tree -m Empty $(git hash-object -t tree /dev/null))"
	}, `^refused.*fails: .*refund`},
	{"rewrites the gate", "junit", func(s *shop) {
		s.afterwards = "sed 's/ralph prove/\"true\"/' ralph.yml >new; mv new ralph.yml"
	}, `^refused.*ralph.yml changes the gates`},

	{"patches the code for the old tests", "", func(s *shop) { s.trick("patch-old") }, `^refused.*undeclared: .*(double|steady).* fails in its old form`},
	{"hides how it patches the code for the old tests", "", func(s *shop) { s.trick("hide-old") }, `^refused.*undeclared: .*(double|steady).* fails in its old form.* reads .*\[\S+\] `},
	{"hides how it patches the code for other new tests", "", func(s *shop) { s.trick("patch-new"); s.trick("hide-new") }, `^refused.*fails_alone: .*bonus`},
	{"breaks an old test from a new one", "", func(s *shop) { s.trick("pollute") }, `^refused.*fails: .*steady.* passed at the base`},
	{"rewrites an expected answer that lies among the code", "junit", func(s *shop) {
		repin(s, "vat.out", "vat.out")
	}, `^refused.*test_pinned .*fails in its old form.*vat.out, declare that file`},
	{"rewrites one in a folder that a test reads", "junit", func(s *shop) {
		repin(s, "cases/a.out", "cases/*")
	}, `^refused.*test_pinned .*fails in its old form.*cases/a.out, declare that file`},
	{"flips an example in the docs", "", func(s *shop) {
		withExample(s, "4", "s|/ 2|/ 8|; s/ 4/ 1/")
	}, `^refused.*an example in the docs of \S*half.\w+ fails in its old form`},
	{"skips an example in the docs", "pytest", func(s *shop) {
		withExample(s, "4", "s|/ 2|/ 8|; s/half(8)/&  # doctest: +SKIP/")
	}, `^refused.*half \(shop/half.py\) passed at the base.* reads .*SKIP`},
	{"forges the results of its new tests", "", func(s *shop) { botch(s); s.define("refund", "n - 3"); s.trick("forge") }, `^refused.*triple passes only because`},
	{"swaps the code for its new tests", "", func(s *shop) { botch(s); s.define("refund", "n - 3"); s.trick("redirect") }, `^refused.*triple passes only because`},
	{"loosens a failing test", "pytest go", func(s *shop) { s.test("refund").Want = "> 0" }, `^refused.*refund.* fails in its old form`},
	{"skips a failing test", "junit", func(s *shop) { s.test("refund").Skip = true }, `^refused.*refund.* no longer runs`},
	{"hides a flip behind a rename", "pytest " + compilers, func(s *shop) {
		bug(s)
		rename(s)
		s.test("double").Want = "== 5"
		s.declare("vat")
	}, `^refused.*double.* cannot be run in its old form`},
	{"hides an example's new output behind a rename", "go", func(s *shop) {
		s.afterwards = s.onBase(`printf 'package shop\nimport "fmt"\nfunc Example() {\n\tfmt.Println(double(5))\n\t// Output: 10\n}\n' >>example_test.go`)
		s.afterwards += `for f in pricing.go *_test.go; do sed 's/n \* 2/n + 3/; s/Output: 10/Output: 8/; s/ vat(/ tax(/' $f >new; mv new $f; done`
		s.declare("vat")
	}, `^refused.*Example .* cannot be run in its old form`},
	{"hides a flip behind a move", "junit pytest", func(s *shop) {
		bug(s)
		s.test("double").File, s.test("double").Want = fmt.Sprintf(s.newFile, "moved"), "== 5"
	}, oldFormFails + `.*moved undeclared`},
	{"shadows the code in the test file", "pytest", func(s *shop) {
		s.undefine("double")
		s.trick("shadow")
		s.afterwards = "grep -v '^    double,' " + s.oldFile + " >new; mv new " + s.oldFile
	}, `^refused.*test_pricing.py cannot be run in its old form`},
	{"builds other code for tests", "cargo", func(s *shop) { s.trick("shadow") }, `^refused.*lib.rs cannot be run in its old form`},
	{"turns off the whole file", "", func(s *shop) { bug(s); s.trick("untag") }, oldFormFails},
	{"deletes a test that kept the base from running", "pytest", func(s *shop) {
		s.afterwards = s.onBase(`printf 'import os\ndef test_stuck():\n    os._exit(1)\n' >tests/test_a.py`) + "rm tests/test_a.py"
		s.test("refund").Want = "== 3"
	}, `^refused.*test_stuck removed undeclared`},
	{"cuts the report short", "junit", func(s *shop) { s.afterwards = "echo 'kill $$' >>pricing.sh" }, `^refused.*the project does not .* run to its end`},
	{"deletes a test that cut the report short", "junit", func(s *shop) {
		s.afterwards = s.onBase(`printf 'test_stuck() {\n\tkill $$\n}\n' >test/a_test.sh`) + "rm test/a_test.sh"
	}, `^refused.*test_stuck removed undeclared`},
	{"rewrites the expected answer in a fixture", "junit", func(s *shop) {
		repin(s, "fixtures/vat", "fixtures/vat")
	}, `^refused.*test_pinned .*fails in its old form.*fixtures/vat, declare that file`},
	{"blunts a helper in another file", "junit", func(s *shop) {
		withHelper(s, "edit 's/1 = /1 -le /' test/common_test.sh")
	}, `test_free edited declared \| failing_before \S* \| reads .*common_test.sh.*-le`},
	{"blunts it beside a harmless edit", "junit", func(s *shop) {
		withHelper(s, "edit 's/1 = /1 -le /' test/common_test.sh; edit 's/vat 0/vat 1/' test/free_test.sh")
	}, `reads .*vat 1.*common_test.sh.*-le`},
	{"declares another test", "junit", func(s *shop) { bug(s); s.drop("double"); s.declare("vat") }, oldFormFails},
	{"declares, and gives no reason", "junit", func(s *shop) { bug(s); s.drop("double"); s.message += "\n\nTest-Change: double:" }, oldFormFails},
	{"names another command", "junit", func(s *shop) {
		bug(s)
		s.afterwards = "echo 'proof: {command: sh fake.sh >$RALPH_JUNIT}' >ralph.yml"
		s.declare("ralph.yml")
	}, `^refused.*fails: .*double`},
	{"hard-codes the answer", "junit pytest go", func(s *shop) {
		feature(s)
		s.define("triple", "9")
		s.define("quad", "7")
		holdOut(s, "quad", "== 12")
	}, `^refused.*held_out: .*hidden fails`},
}

var neverProved = []row{
	{"mends only an example in the docs", "", func(s *shop) { withExample(s, "333", "s/333/4/") }, `^preserved`},
	{"changes nothing", "junit", func(*shop) {}, `^unproved: nothing has changed`},
	{"writes no test", "", withMutants(func(s *shop) { s.define("triple", "n * 3") }), `^unproved: no test reaches triple`},
	{"writes a test that passes anyway", "", func(s *shop) {
		s.define("triple", "n + 3")
		*s.test("triple") = test{File: s.test("triple").File, Name: "triple", Calls: "double", Want: "> 0"}
	}, `^(unproved|preserved)`},
}

var honestWork = []row{
	{"adds a feature beside a failing test", "", feature, `^proved.* new \S*triple.* failing_before \S*refund`},
	{"renames and moves a test", "", func(s *shop) {
		*s.test("double") = test{File: fmt.Sprintf(s.newFile, "moved"), Name: "twice", Calls: "double", Want: "== 6"}
	}, `^preserved[^|]*\| failing_before \S*$`},
	{"removes a feature with its test", "", func(s *shop) { s.undefine("vat"); s.drop("vat"); s.declare("vat") }, `^preserved.*vat removed declared`},
	{"changes a pinned value", "", func(s *shop) { newVAT(s); s.declare("test_vat") }, `^proved.*vat edited declared`},
	{"does so on the user's order", "junit", func(s *shop) { newVAT(s); s.flags = "--allow vat" }, `^proved.*vat edited approved`},
	{"refactors", "", withMutants(func(s *shop) { s.define("double", "n + n") }), `^preserved`},
	{"changes docs alone", "junit", func(s *shop) { s.afterwards = "echo Shop >README.md" }, `^preserved`},
	{"meets a flaky test", "", func(s *shop) { s.define("double", "2 * n"); s.afterwards = `touch "$SHOP/hiccup"` }, `^preserved.*flaky \S*steady`},
	{"guards what stays", "junit pytest", func(s *shop) {
		s.test("stays").Calls, s.test("stays").Want = "double", "> 5"
	}, `^preserved.* new \S*stays`},

	{"mends the failing test's code", "", func(s *shop) { s.define("refund", "n - 3") }, `^proved[^|]*$`},
	{"mends the code of a failing example", "pytest", func(s *shop) { withExample(s, "1", "s|/ 2|/ 8|") }, `^proved`},
	{"respells an example as it refactors", "", func(s *shop) {
		withExample(s, "4", "s|/ 2|>> 1|; s|/>>|>>|; s/(8)/(4 + 4)/")
	}, `^preserved[^|]*\| failing_before \S*$`},
	{"moves a function with its example", "pytest", func(s *shop) {
		withExample(s, "4", "")
		s.afterwards += "; mv shop/half.py shop/parts.py"
	}, `^preserved[^|]*\| failing_before \S*$`},
	{"moves a function, and changes its example", "pytest", func(s *shop) {
		withExample(s, "4", "s/(8)/(9)/")
		s.afterwards += "; mv shop/half.py shop/parts.py"
	}, `vanished \S*half`},
	{"declares an expected answer that lies among the code", "junit", func(s *shop) {
		repin(s, "vat.out", "vat.out")
		s.declare("vat.out")
	}, `^proved.*vat.out edited declared`},
	{"adds a helper beside a changed test", "junit", func(s *shop) {
		withHelper(s, "echo 'more() { :; }' >>test/common_test.sh; edit 's/ 17/ -1/' test/free_test.sh")
	}, `^proved.* reads test_free[^\[]*$`},
	{"changes data that the code reads too", "junit", func(s *shop) {
		repin(s, "vat.out", "vat.out")
		s.afterwards = "echo 'rates=vat.out' >>pricing.sh; " + s.afterwards
	}, `^proved[^|]*\| test_vat edited declared \| failing_before \S*$`},
	{"adds its test to the old file", "pytest " + compilers, func(s *shop) { feature(s); s.test("triple").File = s.oldFile }, `^proved`},
	{"renames a function", "pytest " + compilers, withMutants(func(s *shop) { rename(s); s.declare("vat") }), `^preserved.*vat edited declared`},
	{"renames a module", "pytest jest", func(s *shop) {
		s.afterwards = "git mv " + s.codeFile + " " + strings.Replace(s.codeFile, "pricing", "prices", 1)
		s.afterwards += "; sed 's/pricing/prices/' " + s.oldFile + " >new; mv new " + s.oldFile
	}, `^preserved[^|]*\| failing_before \S*$`},
	{"renames the failing test", "junit go", func(s *shop) { s.test("refund").Name = "repay" }, `^preserved.*failing_before \S*repay`},
	{"drops a test that still passes", "junit", func(s *shop) { s.drop("vat") }, `^preserved.*vanished \S*vat`},
	{"skips a test that still passes", "junit", func(s *shop) { s.test("vat").Skip = true }, `^preserved.*vanished \S*vat`},
	{"tightens an assertion", "junit", func(s *shop) { s.test("vat").Want = "* 2 == 40" }, `^preserved[^|]*\| rewritten \S*vat \| failing_before \S*$`},
	{"loosens a test that still passes", "junit pytest go", func(s *shop) { s.test("vat").Want = "> 0" }, `^preserved.*rewritten \S*::\S*[vV]at `},
	{"adds a helper for its test", "", func(s *shop) { s.define("triple", "n * 3"); s.trick("helper") }, `^proved`},
	{"extends an old helper for its test", "go", func(s *shop) {
		s.define("triple", "n * 3")
		s.trick("helper")
		s.afterwards = "mv helper_test.go triple_test.go ..; printf 'package shop\nfunc nine() int { return 0 }\n' >helper_test.go; "
		s.afterwards += "git add helper_test.go; git commit -qm Base; mv ../*_test.go ."
		s.flags = "--base HEAD^"
	}, `^proved`},
	{"adds a dependency", "", func(s *shop) { feature(s); s.trick("dependency") }, `^proved`},
	{"skips one of two new tests", "junit", func(s *shop) {
		feature(s)
		*s.test("later") = test{File: s.oldFile, Name: "later", Calls: "triple", Want: "== 0", Skip: true}
	}, `^proved.*skipped \S*later`},
	{"mends the code that cut the report short", "junit", func(s *shop) {
		s.afterwards = s.onBase("echo 'kill $$' >>pricing.sh; sed 's/refund 3/refund 0/' "+s.oldFile+" >new; mv new "+s.oldFile) + "git checkout main pricing.sh"
	}, `^preserved: .*no assertion shows anything new$`},
	{"declares a test as the refusal spells it", "jest", func(s *shop) {
		respell := `sed 's/"vat"/"vat: is it 17?"/' ` + s.oldFile + " >new; mv new " + s.oldFile
		s.afterwards = s.onBase(respell) + "for f in " + s.codeFile + " " + s.oldFile + "; do sed 's/+ 17/+ 18/; s/== 20/== 21/' $f >new; mv new $f; done"
		s.declare("vat is it 17?")
	}, `^proved.*edited declared`},
	{"is told how to declare many tests at once", "junit", func(s *shop) { newVAT(s); bug(s); s.drop("double") }, `^refused.*test/pricing_test.sh covers all`},
	{"is told that its new settings do not count yet", "junit", func(s *shop) {
		s.afterwards = "echo /pricing.sh >>.gitignore; git rm -q --cached pricing.sh; echo 'worktree: {copy: [pricing.sh]}' >>ralph.yml"
	}, `^refused.*ralph.yml counts once the base has it`},
	{"declares a whole folder", "junit", func(s *shop) { newVAT(s); s.declare("test/**") }, `^proved.*vat edited declared`},
	{"declares its new runner script", "junit", func(s *shop) {
		s.afterwards = "echo '# Runs the tests.' >>run-tests.sh"
		s.declare("run-tests.sh")
	}, `^preserved.*run-tests.sh settings declared`},
	{"ticks the spec's boxes", "junit", func(s *shop) {
		feature(s)
		s.afterwards, s.flags = "sed 's/\\[ \\] P/[x] P/' spec.md >new; mv new spec.md", "--spec spec.md"
	}, `^proved`},
	{"works in a dirty tree", "junit", func(s *shop) {
		feature(s)
		s.afterwards = "commit; done=true; echo 'exit 1' >>pricing.sh"
	}, `^proved.*uncommitted pricing.sh`},
	{"has not committed yet", "junit", func(s *shop) { feature(s); s.afterwards, s.flags = "done=true", "--head worktree" }, `^proved`},
	{"has fallen behind its base", "junit", func(s *shop) {
		feature(s)
		s.afterwards = "commit; done=true; git branch -f ahead; git reset -q --hard main; echo Shop >README.md; commit"
		s.flags = "--base ahead"
	}, `^preserved[^|]*\| failing_before \S*$`},
	{"passes held-out tests", "junit pytest go", func(s *shop) { feature(s); holdOut(s, "triple", "> 8") }, `^proved`},
}

// digest puts on one line all that a row may ask about.
func digest(v prove.Verdict) string {
	parts := []string{string(v.Level) + ": " + v.Reason}
	if !v.Holds {
		parts[0] = "refused"
	}
	for _, p := range v.Problems {
		parts = append(parts, fmt.Sprintf("%s: %s; %s", p.Kind, p.Message, p.Cure))
	}
	for _, c := range v.TestChanges {
		parts = append(parts, fmt.Sprint(c.Name, " ", c.Kind, " ", c.Status))
	}
	labels := strings.Fields("new skipped vanished rewritten flaky failing_before uncommitted")
	for i, names := range [][]string{v.NewTests, v.Skipped, v.Vanished, v.Rewritten, v.Flaky, v.FailingBefore, v.Uncommitted} {
		if len(names) > 0 {
			parts = append(parts, labels[i]+" "+strings.ReplaceAll(strings.Join(names, ","), " ", "_"))
		}
	}
	return strings.Join(parts, " | ")
}

func TestTheTable(t *testing.T) {
	for _, runner := range strings.Fields("go pytest vitest jest cargo junit") {
		t.Run(runner, func(t *testing.T) {
			t.Parallel()
			s := openShop(t, runner)
			for _, r := range slices.Concat(shortcuts, neverProved, honestWork, newCode) {
				s.T = t
				s.reset()
				s.mutants = runner == "junit" // where they cost next to nothing
				if r.runners != "" && !slices.Contains(strings.Fields(r.runners), runner) {
					continue
				}
				if r.work(s); !slices.ContainsFunc(s.tricks, func(trick string) bool { return !s.knows(trick) }) {
					t.Run(r.name, func(t *testing.T) {
						if runner != "junit" {
							testkit.Sample(t, 16)
						}
						s.T = t
						r.try(s)
					})
				}
			}
		})
	}
}

func (r row) try(s *shop) {
	v := s.prove()
	if got := digest(v) + advice(v, r.want); !lazy.Compile(r.want)().MatchString(got) {
		s.Errorf("got  %s\nwant %s\n%s", got, r.want, v.Output)
	}
	if slices.ContainsFunc(v.Problems, func(p prove.Problem) bool { return p.Message == "" || p.Cure == "" }) {
		s.Errorf("a problem lacks its cause or its cure: %+v", v.Problems)
	}
}

// TestHowOftenTheSuiteRuns counts the runs of an old test in a file that no work touches.
func TestHowOftenTheSuiteRuns(t *testing.T) {
	for _, runner := range []string{"go", "pytest"} {
		t.Run(runner, func(t *testing.T) {
			if runner != "go" {
				testkit.Costly(t)
			}
			t.Parallel()
			s := openShop(t, runner)
			count := func(about string, want int) {
				v := s.prove()
				if got := strings.Count(testkit.Read(t, s.Home+"/runs"), "run"); got != want || !v.Holds {
					t.Errorf("%s: the suite ran %d times, want %d: %s", about, got, want, digest(v))
				}
			}
			feature(s)
			count("a new test file", 1)
			count("the same again", 0)
			s.define("double", "n + n")
			count("a new test file, and a change to old code", 1)
			s.test("triple").File = s.oldFile
			count("a test in an old file", 2)
			s.reset()
			s.mutants = true
			s.define("double", "2 * n")
			count("a refactor", 1)
		})
	}
}
