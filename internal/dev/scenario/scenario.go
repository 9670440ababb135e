// Package scenario tests ralph through its command line. The test binary poses
// as ralph, so a scenario runs the code under test, with the race detector if
// that is on.
//
// Most scenarios are testscript files, which [Run] plays. A test that must
// signal or kill ralph at a chosen moment uses a [Project].
package scenario

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ui/command"
)

// Main is the TestMain of a package with scenarios. It puts ralph on the PATH.
func Main(m *testing.M) {
	testscript.Main(m, map[string]func(){"ralph": func() { os.Exit(command.Main("0.1.0-dev", os.Args)) }})
}

// Run plays testdata/NAME.txtar as the subtest NAME, and
// testdata/GROUP/NAME.txtar as GROUP/NAME.
func Run(t *testing.T) {
	t.Parallel()
	loose, grouped := testkit.Must(filepath.Glob("testdata/*.txtar")), testkit.Must(filepath.Glob("testdata/*/*.txtar"))
	if len(loose)+len(grouped) == 0 {
		t.Fatal("testdata holds no scenario")
	}
	if len(loose) > 0 {
		testscript.Run(t, Params(t, "testdata"))
	}
	var groups []string
	for _, file := range grouped {
		groups = append(groups, filepath.Dir(file))
	}
	for _, dir := range slices.Compact(groups) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, Params(t, dir))
		})
	}
}

// Params sets up the scenarios in a folder, for a test that adds commands of its own.
func Params(t *testing.T, dir string) testscript.Params {
	path := AgentlessPath(t)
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
		Condition: condition,
	}
}

// condition answers a script's [NAME]. Where every test must run, a program that is missing fails it.
func condition(name string) (bool, error) {
	switch name {
	case "all":
		return testkit.All(), nil
	case "corpus":
		return os.Getenv(sharedVar) != "", nil
	case "pytest":
		_, err := exec.LookPath(name)
		return err == nil || testkit.All(), nil
	case "bwrap":
		return testkit.All() && runtime.GOOS == "linux" ||
			exec.Command("bwrap", "--ro-bind", "/", "/", "--proc", "/proc", "--unshare-pid", "true").Run() == nil, nil
	}
	return false, errors.New("unknown condition " + name)
}
