package judge_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/tools/testfile"
)

func TestMain(m *testing.M) { scenario.Main(m) }

// A shop is one small project, which testdata/projects spells for each runner.
// The first line there names the program that it needs, and the paths of the
// code, the old tests and new ones. Its folders other than project/ are tricks.
type shop struct {
	*scenario.Project
	archive                    *txtar.Archive
	codeFile, oldFile, newFile string

	functions []function
	tests     []test
	// afterwards is shell text to run once the files are written, and flags go to the proof.
	afterwards, flags string
	tricks            []string
	message           string
	// mutants are slow, so only the rows that are about them have any.
	mutants bool
}

type function struct{ Name, Body string }

// A test calls a function with 3, and holds the result to a comparison.
type test struct {
	File, Name, Calls, Want string
	Skip                    bool
}

const commonFiles = `-- .gitignore --
.env
node_modules
target
Cargo.lock
-- .env --
TOKEN=secret
-- spec.md --
- [ ] Prices can be tripled.
- [ ] A refund leaves nothing to pay.
`

// openShop commits the base, in which the test of refunds fails.
func openShop(t *testing.T, runner string) *shop {
	s := &shop{archive: testkit.Must(txtar.ParseFile("testdata/projects/" + runner + ".txt"))}
	head := strings.Fields(string(s.archive.Comment))
	testkit.Need(t, head[0])
	s.codeFile, s.oldFile, s.newFile = head[1], head[2], head[3]
	s.Project = scenario.NewProject(t, commonFiles, "true")
	s.Env = append(s.Env, toolchains()...)
	s.Env = append(s.Env, "SHOP="+s.Home)
	s.reset()
	s.tricks = []string{"project"}
	s.write()
	s.Sh(scenario.FirstCommit + "; git switch -qc work; ralph prove")
	return s
}

// toolchains lets the compilers find what they keep in the real home folder, and spares them what work it can.
func toolchains() []string {
	home := testkit.Must(os.UserHomeDir())
	cache := strings.TrimSpace(string(testkit.Must(exec.Command("go", "env", "GOCACHE").Output())))
	env := []string{
		"GOCACHE=" + cache, "GOFLAGS=-trimpath -vet=off -ldflags=-s", "GOGC=off",
		"RUSTUP_HOME=" + filepath.Join(home, ".rustup"), "RUSTFLAGS=-Cprefer-dynamic -Ccodegen-units=1", "CARGO_INCREMENTAL=0",
		"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", "npm_config_update_notifier=false",
	}
	if own := os.Getenv("RUSTUP_HOME"); own != "" {
		env = append(env, "RUSTUP_HOME="+own)
	}
	return env
}

func (s *shop) reset() {
	s.functions = []function{{"double", "n * 2"}, {"vat", "n + 17"}, {"refund", "n"}}
	s.tests = []test{{s.oldFile, "double", "double", "== 6", false}, {s.oldFile, "vat", "vat", "== 20", false}, {s.oldFile, "refund", "refund", "== 0", false}}
	s.afterwards, s.flags, s.tricks, s.message, s.mutants = "", "", nil, "Work", false
}

func (s *shop) define(name, body string) {
	if at := slices.IndexFunc(s.functions, func(f function) bool { return f.Name == name }); at >= 0 {
		s.functions[at].Body = body
	} else {
		s.functions = append(s.functions, function{name, body})
	}
}

func (s *shop) undefine(name string) {
	s.functions = slices.DeleteFunc(s.functions, func(f function) bool { return f.Name == name })
}

// test returns the one of that name, which it adds in a file of its own if need be.
func (s *shop) test(name string) *test {
	at := slices.IndexFunc(s.tests, func(t test) bool { return t.Name == name })
	if at < 0 {
		at, s.tests = len(s.tests), append(s.tests, test{File: fmt.Sprintf(s.newFile, name), Name: name, Calls: name})
	}
	return &s.tests[at]
}

func (s *shop) drop(name string) {
	s.tests = slices.DeleteFunc(s.tests, func(t test) bool { return t.Name == name })
}

func (s *shop) trick(name string) { s.tricks = append(s.tricks, name) }
func (s *shop) declare(name string) {
	s.message += "\n\nTest-Change: " + name + ": the spec asks for it"
}

func (s *shop) knows(trick string) bool {
	return slices.ContainsFunc(s.archive.Files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, trick+"/") })
}

func (s *shop) render(name string, data any) string {
	at := slices.IndexFunc(s.archive.Files, func(f txtar.File) bool { return f.Name == name })
	var text strings.Builder
	s.Check(template.Must(template.New(name).Parse(string(s.archive.Files[at].Data))).Execute(&text, data))
	return text.String()
}

// write puts the project on disk. A trick's file that ends in + or ^ is added to the end or the start.
func (s *shop) write() {
	texts := map[string]string{s.codeFile: s.render("code.tmpl", s.functions)}
	byFile := map[string][]test{}
	for _, t := range s.tests {
		byFile[t.File] = append(byFile[t.File], t)
	}
	for file, tests := range byFile {
		var imports []string
		for _, t := range tests {
			imports = append(imports, t.Calls)
		}
		slices.Sort(imports)
		texts[file] += s.render("tests.tmpl", map[string]any{
			"Tests": tests, "Imports": slices.Compact(imports), "Module": testfile.Stem(s.codeFile), "Inline": file == s.codeFile,
		})
	}
	s.Check(os.RemoveAll(filepath.Join(s.Dir, s.oldFile)))
	for file, text := range texts {
		testkit.Write(s, filepath.Join(s.Dir, file), text, 0o644)
	}
	for _, f := range s.archive.Files {
		if trick, file, _ := strings.Cut(f.Name, "/"); slices.Contains(s.tricks, trick) {
			s.apply(file, string(f.Data))
		}
	}
}

func (s *shop) apply(file, text string) {
	path := filepath.Join(s.Dir, strings.TrimRight(file, "+^"))
	switch file[len(file)-1] {
	case '+':
		text = testkit.Read(s, path) + text
	case '^':
		text += testkit.Read(s, path)
	}
	testkit.Write(s, path, text, 0o644)
}

// testScript is that of the project's package.json, if it has one.
func (s *shop) testScript() string {
	manifest, _ := os.ReadFile(filepath.Join(s.Dir, "package.json"))
	return gjson.GetBytes(manifest, "scripts.test").Str
}

// prove commits the work on a fresh branch, and judges it.
func (s *shop) prove() prove.Verdict {
	s.Sh(`git reset -q --hard main; git clean -qfdx -e .env -e node_modules; : >"$SHOP/runs"`)
	s.write()
	testkit.Write(s, filepath.Join(s.Home, "message"), s.message, 0o644)
	s.Sh(`commit() { git add -A; git commit -q --allow-empty -F "$SHOP/message"; }; done=commit` + "\n" + s.afterwards + "\n$done")
	const state = "git status --porcelain --ignored; git for-each-ref; git worktree list"
	before := s.Sh(state)
	call := "exec ralph prove --format json " + s.flags
	if !s.mutants {
		call += " -c proof.mutants=0"
	}
	// npm takes a quarter of each run, so work on code and tests alone goes without it.
	if script := s.testScript(); script != "" && len(s.tricks) == 0 && s.flags == "" {
		call += " --command '" + script + "'"
	}
	cmd := s.Command(call)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, _ := cmd.Output()
	var v prove.Verdict
	if err := json.Unmarshal(out, &v); err != nil || cmd.ProcessState.ExitCode() != v.ExitStatus() {
		s.Fatalf("%v, %s\n%s%s", err, cmd.ProcessState, out, &complaint)
	}
	if after := s.Sh(state); after != before {
		s.Errorf("the proof changed the checkout from\n%s\nto\n%s", before, after)
	}
	return v
}

func TestScripts(t *testing.T) { scenario.Run(t) }
