package testreport

import (
	"strings"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	phpunitCall  = lazy.Compile(`\bphpunit(\.phar)?( |$)`)
	phpLoadError = lazy.Compile(`(?m)^Error: (Class \S+ not found|Call to undefined function)`)
	phpBroken    = lazy.Compile(`(?m)^(PHP )?(Fatal|Parse) error:|^An error occurred inside PHPUnit|^Error in bootstrap script`)
)

func (p project) phpunitTest() string {
	declared := strings.Contains(p.read("composer.json"), `"phpunit/phpunit"`)
	command := p.own("vendor/bin/phpunit", when(declared, "vendor/bin/")+"phpunit")
	if p.has("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml") {
		return command
	}
	return when(declared && p.has("tests"), command+" tests")
}

func preparePHPUnit(t *testRun) error {
	flags := "--do-not-cache-result --log-junit " + proc.Quote(t.reportPath()) + " "
	if !t.insert(phpunitCall, flags) {
		t.command += " " + flags
	}
	t.leaveNo(".phpunit.cache")
	return nil
}

func readPHPUnit(t *testRun) (Results, error) {
	results, err := parseJUnit(t.report())
	for i, test := range results.Tests {
		results.Tests[i].Path = strings.SplitN(test.Path[0], " with data set ", 2)
	}
	return t.brokenIf(phpBroken, results), err
}
