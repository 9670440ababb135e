package testreport

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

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
	prepare func(*trial) error
	narrow  func(*trial) error
	read    func(*trial) (Results, error)
}

var runners = []runner{
	{"junit", lazy.Compile(`\b` + junitVar + `\b`), prepareJUnit, hideOthers, readJUnit},
	{"go", goCall, prepareGo, narrowGo, readGo},
	{"cargo", cargoCall, prepareCargo, narrowCargo, readCargo},
	{"pytest", lazy.Compile(`\bpytest\b`), preparePytest, hideOthers, readPytest},
	{"unittest", unittestCall, prepareUnittest, hideOthers, readUnittest},
	{"vitest", lazy.Compile(`\bvitest\b`), prepareVitest, hideOthers, readJest},
	{"jest", lazy.Compile(`\bjest\b|\breact-scripts +test\b`), prepareJest, hideOthers, readJest},
	{"node", lazy.Compile(`\b(node|tsx)\b.* --test\b`), prepareNode, hideOthers, readNode},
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

var scriptCall = lazy.Compile(`\b(?:npm|pnpm|yarn) +(?:run +)?([\w:.-]+)`)

// runnerBehind looks at the command, then at the package script that it calls.
// Any other wrapper is taken to call the project's usual runner.
func (p project) runnerBehind(command string) string {
	if name := runnerIn(command); name != "" {
		return name
	}
	if scriptCall().MatchString(command) {
		return runnerIn(p.scriptOf(command))
	}
	return runnerIn(Detect(string(p)))
}

// scriptOf returns the text of the package script that command calls, if any.
func (p project) scriptOf(command string) string {
	if call := scriptCall().FindStringSubmatch(command); call != nil {
		return p.script(call[1])
	}
	return ""
}

func runnerIn(command string) string {
	for _, r := range runners {
		if r.call().MatchString(command) {
			return r.name
		}
	}
	return ""
}
