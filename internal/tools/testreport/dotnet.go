package testreport

import (
	"cmp"
	"strings"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	dotnetCall     = lazy.Compile(`\bdotnet +test\b`)
	dotnetBroken   = lazy.Compile(`(?m): error (CS|FS|BC)\d+:|^The active test run was aborted`)
	dotnetAsserted = lazy.Compile(`^\s*(Assert\.|Expected\b|Multiple failures|Shouldly\.)`)
)

// dotnetTest names the solution if there is a choice, which dotnet refuses to make.
func (p project) dotnetTest() string {
	solutions, projects := append(p.glob("*.sln"), p.glob("*.slnx")...), p.glob("*.[cfv][sb]proj")
	if len(solutions) > 0 && len(solutions)+len(projects) > 1 {
		return "dotnet test " + proc.Word(solutions[0])
	}
	return when(len(solutions)+len(projects) > 0, "dotnet test")
}

// prepareDotnet sets MSBuild's properties, which it takes from the environment.
func prepareDotnet(t *testRun) error {
	t.setenv("VSTestLogger", "trx%3BLogFilePrefix=report") // a bare ; would begin another logger
	t.setenv("VSTestResultsDirectory", t.scratch)
	t.setenv("DOTNET_CLI_UI_LANGUAGE", "en")
	t.setenv("MSBUILDDISABLENODEREUSE", "1")
	return nil
}

// trxRun is the report of one test project.
type trxRun struct {
	Results []struct {
		ID      string `xml:"testId,attr"`
		Name    string `xml:"testName,attr"`
		Outcome string `xml:"outcome,attr"`
		Message string `xml:"Output>ErrorInfo>Message"`
	} `xml:"Results>UnitTestResult"`
	Definitions []struct {
		ID     string `xml:"id,attr"`
		Method struct {
			Class string `xml:"className,attr"`
		} `xml:"TestMethod"`
	} `xml:"TestDefinitions>UnitTest"`
}

var trxStatuses = map[string]TestStatus{"Passed": Passed, "NotExecuted": Skipped, "Inconclusive": Skipped}

func readDotnet(t *testRun) (Results, error) {
	results, err := t.readReports(parseTRX)
	return t.brokenIf(dotnetBroken, results), err
}

func parseTRX(text string) (results Results, _ error) {
	run, err := decodeXML[trxRun](text, "TRX")
	classes := map[string]string{}
	for _, d := range run.Definitions {
		classes[d.ID], _, _ = strings.Cut(d.Method.Class, ",") // its assembly may follow
	}
	for _, r := range run.Results {
		class, status := classes[r.ID], cmp.Or(trxStatuses[r.Outcome], Failed)
		results.Tests = append(results.Tests, Test{
			Group: class, Path: methodAndCase(strings.TrimPrefix(r.Name, class+".")), Status: status,
			Asserted: status == Failed && dotnetAsserted().MatchString(r.Message),
		})
	}
	return results, err
}
