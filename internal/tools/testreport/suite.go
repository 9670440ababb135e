package testreport

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/phrase"
)

// ErrNoRunner means that there is no command whose results can be read.
var ErrNoRunner = errors.New("no test runner found")

// A Suite says how to run a project's tests and how to read them.
type Suite struct {
	// Command is run by the shell.
	Command string `json:"command"`
	Runner  string `json:"runner"`
	// JUnit is a glob of the reports that Command writes.
	JUnit string `json:"junit,omitempty"`
}

// A runner is one test tool: prepare makes it report test by test, narrow
// keeps it to the chosen files, and read takes in what it reported.
type runner struct {
	name    string
	call    func() *regexp.Regexp
	prepare func(*testRun) error
	narrow  func(*testRun) error
	read    func(*testRun) (Results, error)
}

var runners = []runner{
	{"junit", lazy.Compile(`\b` + junitVar + `\b`), prepareJUnit, hideOthers, readJUnit},
	{"go", goCall, prepareGo, narrowGo, readGo},
	{"cargo", cargoCall, prepareCargo, narrowCargo, readCargo},
	{"pytest", pytestCall, preparePytest, hideOthers, readPytest},
	{"unittest", unittestCall, prepareUnittest, hideOthers, readUnittest},
	{"django", djangoCall, prepareDjango, hideOthers, readDjango},
	{"vitest", vitestCall, prepareVitest, hideOthers, readJest},
	{"jest", jestCall, prepareJest, hideOthers, readJest},
	{"node", nodeCall, prepareNode, hideOthers, readNode},
	{"mocha", mochaCall, prepareMocha, hideOthers, readMocha},
	{"bun", bunCall, prepareBun, hideOthers, readBun},
	{"maven", mavenCall, prepareMaven, hideOthers, readJVM},
	{"gradle", gradleCall, prepareGradle, hideOthers, readJVM},
	{"dotnet", dotnetCall, prepareDotnet, hideOthers, readDotnet},
	{"rspec", rspecCall, prepareRSpec, hideOthers, readRSpec},
	{"phpunit", phpunitCall, preparePHPUnit, hideOthers, readPHPUnit},
}

// Runners lists the values of Suite.Runner.
func Runners() []string {
	var names []string
	for _, r := range runners {
		names = append(names, r.name)
	}
	return names
}

func runnerNamed(name string) (runner, error) {
	at := slices.Index(Runners(), name)
	if at < 0 {
		return runner{}, fmt.Errorf("unknown runner %q: %s", name, phrase.Hint(name, Runners()))
	}
	return runners[at], nil
}

// tool returns the suite's runner. Gradle must be made to write its reports,
// even when they are read as anyone's.
func (s Suite) tool() (runner, error) {
	tool, err := runnerNamed(s.Runner)
	if s.JUnit != "" && s.Runner == "junit" && gradleCall().MatchString(s.Command) {
		tool.prepare = prepareGradle
	}
	return tool, err
}

// Resolve fills in what s leaves open, from the project in dir.
func (s Suite) Resolve(dir string) (Suite, error) {
	if s.Command == "" {
		s.Command = Detect(dir)
	}
	switch {
	case s.Command == "":
		return s, fmt.Errorf("%w: add the project's manifest (go.mod, Cargo.toml, package.json) or a test file, or give --command", ErrNoRunner)
	case s.Runner == "" && s.JUnit != "":
		s.Runner = "junit"
	case s.Runner == "":
		s.Runner = project(dir).runnerBehind(s.Command)
	}
	if s.Runner == "" {
		return s, fmt.Errorf("%w behind %q: name it with --runner, or have it write JUnit XML and give --junit", ErrNoRunner, s.Command)
	}
	_, err := runnerNamed(s.Runner)
	return s, err
}

// runnerBehind looks at the command, then at the scripts and recipes that it
// calls. A wrapper that shows none, or several, is taken for the project's usual runner.
func (p project) runnerBehind(command string) string {
	if name := runnerIn(command); name != "" {
		return name
	}
	var called []string
	for call := range strings.Lines(p.unfold(command)) {
		if name := runnerIn(strings.TrimSpace(call)); name != "" {
			called = append(called, name)
		}
	}
	var usual string
	if !scriptCall().MatchString(command) {
		usual = runnerIn(Detect(string(p)))
	}
	name := usual
	if len(called) > 0 && !slices.Contains(called, usual) {
		name = called[0]
	}
	return when(!slices.Contains(needFlags, name), name)
}

// needFlags are the runners that nothing reaches through a wrapper.
var needFlags = []string{"django", "gradle", "phpunit"}

func runnerIn(command string) string {
	for _, r := range runners {
		if r.call().MatchString(command) {
			return r.name
		}
	}
	return ""
}
