package mutate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/text/source"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// project writes an archive's files, all of which are new.
func project(t *testing.T, command, archive string) (Trial, Code) {
	t.Helper()
	trial := Trial{Dir: t.TempDir(), BuildDir: t.TempDir(), Environ: os.Environ(), Most: 8, Deadline: time.Now().Add(time.Hour)}
	var changes []source.Change
	for _, f := range txtar.Parse([]byte(archive)).Files {
		testkit.Write(t, filepath.Join(trial.Dir, f.Name), string(f.Data), 0o644)
		if !testfile.NamedAsTest(f.Name) && !strings.Contains(command, f.Name) {
			changes = append(changes, source.Change{File: f.Name, New: string(f.Data)})
		}
	}
	trial.Suite = testkit.Must(testreport.Suite{Command: command}.Resolve(trial.Dir))
	return trial, Read(changes)
}

// TestRealRunners takes each testdata/NAME.txtar, whose first line is PROGRAM: COMMAND.
func TestRealRunners(t *testing.T) {
	for _, path := range testkit.Must(filepath.Glob("testdata/*.txtar")) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive := testkit.Read(t, path)
			program, command, _ := strings.Cut(archive[:strings.IndexByte(archive, '\n')], ": ")
			testkit.Need(t, program)
			trial, code := project(t, command, archive)
			unreached, err := code.Unreached(trial.Dir, func() error {
				report, err := trial.Suite.Run(t.Context(), testreport.Options{Dir: trial.Dir, Copy: true, BuildDir: trial.BuildDir})
				if report.Exit != 0 {
					t.Fatalf("the probes broke the tests:\n%s", report.Output)
				}
				trial.Tests = []string{report.Tests[0].ID()}
				return err
			})
			testkit.Check(t, err)
			trial.Most = 20
			result := testkit.Must(trial.Run(t.Context(), code.Without(unreached)))
			got := "unreached: " + strings.Join(unreached.Places(), ", ") + "\n"
			for _, s := range result.Survivors {
				got += fmt.Sprintf("%s:%d: %s\n", s.File, s.Line, s.Mutant)
			}
			if want := testkit.Read(t, filepath.Join(trial.Dir, "want")); got != want || result.Noticed < 3 {
				t.Errorf("%d noticed %s\n%swant\n%s", result.Noticed, result.Trouble, got, want)
			}
		})
	}
}

// scripted makes a project whose one test is shell text. That calls pass, fail
// or crash, and can ask whether the code is sound.
func scripted(t *testing.T, test string) (Trial, Code) {
	trial, code := project(t, `RALPH_JUNIT=$RALPH_JUNIT sh test.sh`, `
-- a.py --
def f(a):
    return a + 1 > 2 and a - 3 < 4
-- test.sh --
report() { echo "<testsuite><testcase name='new'>$1</testcase><testcase name='old'>$2</testcase></testsuite>" >"$RALPH_JUNIT"; }
pass() { report; }
fail() { report '<failure message="AssertionError"/>'; }
crash() { report '<failure message="TypeError: no"/>'; }
sound() { grep -qx '    return a + 1 > 2 and a - 3 < 4' a.py && ! grep -q None a.py; }
`+test)
	trial.Tests, trial.Most = []string{"new"}, 2
	return trial, code
}

func TestOnlyANewTestsAssertionNotices(t *testing.T) {
	for test, want := range map[string]string{
		"sound && pass || fail":   "2 noticed, 0 survive: ",
		"pass":                    "0 noticed, 4 survive: ",
		"sound && pass || crash":  "0 noticed, 0 survive: every mutant crashed",
		"sound && pass || exit 2": "0 noticed, 0 survive: every mutant crashed",
		"fail":                    "0 noticed, 0 survive: the new tests do not pass",
		`sound && pass || report '' '<failure message="AssertionError"/>'`: "0 noticed, 0 survive",
	} {
		trial, code := scripted(t, test)
		before := testkit.Read(t, filepath.Join(trial.Dir, "a.py"))
		r := testkit.Must(trial.Run(t.Context(), code))
		if got := fmt.Sprintf("%d noticed, %d survive: %s", r.Noticed, len(r.Survivors), r.Trouble); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", test, got, want)
		}
		if testkit.Read(t, filepath.Join(trial.Dir, "a.py")) != before {
			t.Errorf("%s: a mutant was left in place", test)
		}
	}
}

func TestMutantsGetToolsButNoSecrets(t *testing.T) {
	home, seen := t.TempDir(), filepath.Join(t.TempDir(), "seen")
	for _, name := range []string{".ssh/key", ".npmrc", ".m2/settings.xml", ".m2/repository/jar", ".rustup/toolchain"} {
		testkit.Write(t, filepath.Join(home, name), "", 0o600)
	}
	t.Setenv("HOME", home)
	trial, code := scripted(t, `sound || { env; find -L . "$HOME" -type f; } >`+seen+"; pass")
	for _, name := range []string{".env", "api/.env.local", ".env.example", "testdata/.env"} {
		testkit.Write(t, filepath.Join(trial.Dir, name), "", 0o600)
	}
	trial.Environ = append(trial.Environ, "DATABASE_URL=hush", "GOOGLE_APPLICATION_CREDENTIALS=hush", "CARGO_REGISTRY_TOKEN=hush", "LC_ALL=C")
	trial.Wrapper = []string{"env", "WRAPPED=yes"}
	testkit.Must(trial.Run(t.Context(), code))
	got := testkit.Read(t, seen)
	for _, text := range []string{"WRAPPED=yes", "LC_ALL=C", "GOPROXY=off", "repository/jar", ".rustup/toolchain", "./.env.example", "./testdata/.env"} {
		if !strings.Contains(got, text) {
			t.Errorf("a mutant lacks %s", text)
		}
	}
	for _, text := range []string{"hush", "HOME=" + home + "\n", ".ssh", ".npmrc", "settings.xml", "./.env\n", ".env.local"} {
		if strings.Contains(got, text) {
			t.Errorf("a mutant has %s", text)
		}
	}
	_, own, _ := strings.Cut("\n"+got, "\nHOME=")
	if _, err := os.Stat(own[:strings.IndexByte(own, '\n')]); err == nil {
		t.Error("the mutants' home is still there")
	}
	testkit.Read(t, filepath.Join(home, ".m2/repository/jar"))
}

// A block in a YAML file leaves a line break in a variable.
func TestGoFlagsMayHoldALineBreak(t *testing.T) {
	const flags = "GOFLAGS=-trimpath\n-mod=mod\n"
	if env := goCaches(t.Context(), t.TempDir(), append(os.Environ(), flags)); len(env) != 4 || !slices.Contains(env, flags) {
		t.Errorf("got %q", env)
	}
}

func TestAMutantThatHangsIsEndedAndCountsForNothing(t *testing.T) {
	pid := filepath.Join(t.TempDir(), "pid")
	trial, code := scripted(t, "if grep -q None a.py; then sleep 3600 & echo $! >"+pid+"; wait; fi; pass")
	result := testkit.Must(trial.Run(t.Context(), code))
	if result.Noticed > 0 || len(result.Survivors) != 4 || strings.Contains(result.Survivors[0].Mutant, "None") {
		t.Errorf("got %+v", result)
	}
	if syscall.Kill(testkit.Must(strconv.Atoi(strings.TrimSpace(testkit.Read(t, pid)))), 0) == nil {
		t.Error("its process still runs")
	}
}

func TestTheDeadlineEndsATrial(t *testing.T) {
	trial, code := scripted(t, "sound && pass || sleep 3600")
	trial.Most, trial.Deadline = 1000, time.Now().Add(time.Second)
	if result := testkit.Must(trial.Run(t.Context(), code)); !result.Cut || result.Trouble != outOfTime {
		t.Errorf("got %+v", result)
	}
}
