package testreport

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/sys/proc"
)

// Gradle is slow to start, so one run also holds a project whose new test does not compile.
func TestGradleRunsWhatAnAgentHasJustRun(t *testing.T) {
	testkit.Need(t, "gradle")
	testkit.NeedFile(t, "/usr/share/java/junit4.jar")
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/builds/gradle.txtar")
	testkit.Check(t, err)
	project, then := stages(archive)
	dir := project.write(t)
	agent := exec.Command("./gradlew", "--no-daemon", ":test")
	agent.Dir = dir
	testkit.Check(t, agent.Run())

	report := run(t, Suite{}, then.writeIn(t, dir))
	if diff := cmp.Diff(strings.TrimSpace(project["want"]), describe(report)); diff != "" || !showsTheReason(report) {
		t.Errorf("results (-want +got):\n%s\n%s", diff, report.Output)
	}
}

func TestGradleIsMadeToRunUnderJUnitToo(t *testing.T) {
	dir := folder{"gradlew": "#!/bin/sh\necho \"$@\"\n"}.write(t)
	if got := run(t, Suite{Command: "./gradlew test", JUnit: "out/*.xml"}, dir).Output; !strings.Contains(got, "--init-script") {
		t.Errorf("its arguments were %q", got)
	}
}

// The report is a recording, since a test framework for .NET comes only from NuGet.
func TestDotnetFromARecording(t *testing.T) {
	recording, err := filepath.Abs("testdata/builds/recorded.trx")
	testkit.Check(t, err)
	for script, want := range map[string]string{
		"cp " + proc.Quote(recording) + ` "$VSTestResultsDirectory/report_net10.0_1.trx"`: "Sums.SumTests::Adds/(a: 1) passed\n" +
			"Sums.SumTests::Crashes failed\nSums.SumTests::Fails failed by assertion\nSums.SumTests::Waits skipped",
		"echo \"Sum.cs(3,9): error CS0103: The name 'Sum' does not exist in the current context\"": "(everything) broken",
	} {
		t.Setenv("PATH", folder{"dotnet": "#!/bin/sh\n" + script + "\nexit 1\n"}.write(t)+":"+os.Getenv("PATH"))
		if got := describe(run(t, Suite{}, folder{"Sums.sln": ""}.write(t))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMethodAndCase(t *testing.T) {
	for name, want := range map[string]string{"adds()": "adds", "adds(int)[2]": "adds|(int)[2]", "adds[0]": "adds|[0]", "adds two (or more)": "adds two (or more)"} {
		if got := strings.Join(methodAndCase(name), "|"); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
