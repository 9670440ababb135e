package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ralph": main})
}

// TestScripts runs each scenario in testdata/GROUP/NAME.txtar.
func TestScripts(t *testing.T) {
	groups, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, file := range groups {
		if dir := filepath.Dir(file); !seen[dir] {
			seen[dir] = true
			t.Run(filepath.Base(dir), func(t *testing.T) {
				t.Parallel()
				testscript.Run(t, scriptParams(t, dir))
			})
		}
	}
}

func scriptParams(t *testing.T, dir string) testscript.Params {
	path := agentlessPath(t)
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE") != "",
		Setup:               func(env *testscript.Env) error { return setupScript(env, path) },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":      cmdExits,
			"eventually": cmdEventually,
			"fixture":    cmdFixture,
			"gitinit":    cmdGitInit,
			"scope":      cmdScope,
		},
		Condition: func(name string) (bool, error) {
			if name == "corpus" {
				return os.Getenv(sharedVar) != "", nil
			}
			if name == "pytest" {
				_, err := exec.LookPath(name)
				return err == nil || os.Getenv("RALPH_TEST_ALL") != "", nil
			}
			if name == "bwrap" {
				return os.Getenv("RALPH_TEST_ALL") != "" && runtime.GOOS == "linux" ||
					exec.Command("bwrap", "--ro-bind", "/", "/", "--proc", "/proc", "--unshare-pid", "true").Run() == nil, nil
			}
			return false, errors.New("unknown condition " + name)
		},
	}
}

// sharedVar names the folder of third-party samples, which is not in the repository.
const sharedVar = "RALPH_TEST_SHARED"

func setupScript(env *testscript.Env, path string) error {
	home := filepath.Join(env.WorkDir, ".tmp", "home")
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		return err
	}
	for name, value := range map[string]string{
		"PATH":                    filepath.Join(env.WorkDir, "bin") + string(os.PathListSeparator) + path,
		"HOME":                    home,
		"SHARED":                  os.Getenv(sharedVar),
		"EXAMPLES":                examples,
		"GOCACHE":                 goCache(),
		"GOFLAGS":                 "-buildvcs=false",
		"GORACE":                  "atexit_sleep_ms=0",
		"GIT_CONFIG_NOSYSTEM":     "1",
		"GIT_CEILING_DIRECTORIES": filepath.Dir(env.WorkDir),
		"GIT_AUTHOR_NAME":         "Test",
		"GIT_AUTHOR_EMAIL":        "test@example.com",
		"GIT_COMMITTER_NAME":      "Test",
		"GIT_COMMITTER_EMAIL":     "test@example.com",
	} {
		env.Setenv(name, value)
	}
	// An archive keeps no modes, so whatever a scenario puts in bin/ is a program.
	programs, _ := filepath.Glob(filepath.Join(env.WorkDir, "bin", "*"))
	for _, program := range programs {
		if err := os.Chmod(program, 0o755); err != nil {
			return err
		}
	}
	return os.MkdirAll(home, 0o755)
}

func goCache() string {
	if dir := os.Getenv("GOCACHE"); dir != "" {
		return dir
	}
	dir, _ := os.UserCacheDir()
	return filepath.Join(dir, "go-build")
}

// agentlessPath returns a PATH with the test binary and the machine's tools,
// but none of its agent CLIs: a test must never spend somebody's money.
func agentlessPath(t *testing.T) string {
	agents := strings.Fields("ralph claude codex gemini opencode copilot qwen pi kiro-cli amp forge roo")
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for i, dir := range dirs[1:] {
		for _, agent := range agents {
			if _, err := os.Stat(filepath.Join(dir, agent)); err == nil {
				dirs[i+1] = mirrorWithout(t, dir, agents)
				break
			}
		}
	}
	return strings.Join(dirs, string(os.PathListSeparator))
}

func mirrorWithout(t *testing.T, dir string, names []string) string {
	mirror := t.TempDir()
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if slices.Contains(names, entry.Name()) {
			continue
		}
		if err := os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(mirror, entry.Name())); err != nil {
			t.Fatal(err)
		}
	}
	return mirror
}

// cmdExits is `exits STATUS PROGRAM ARGS…`: exec with an exact exit status.
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

// cmdGitInit is `gitinit`: a repository in the current folder, with all in it committed.
func cmdGitInit(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-ec", `git init -q -b main; echo .tmp/ >>.git/info/exclude
		git add -A; git commit -q --allow-empty -m 'First commit'`))
}
