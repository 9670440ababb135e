package scenario

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// sharedVar names the folder of third-party samples, which is not in the repository.
const sharedVar = "RALPH_TEST_SHARED"

func setupScript(env *testscript.Env, path string) error {
	home := filepath.Join(env.WorkDir, ".tmp", "home")
	for name, value := range map[string]string{
		"PATH":                    filepath.Join(env.WorkDir, "bin") + string(os.PathListSeparator) + path,
		"HOME":                    home,
		"SHARED":                  os.Getenv(sharedVar),
		"EXAMPLES":                filepath.Join(root(), "examples"),
		"GOCACHE":                 goCache(),
		"GOFLAGS":                 "-buildvcs=false -trimpath -vet=off -ldflags=-s", // one build serves every scenario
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
	env.Setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
	// The worktrees of a repository at $WORK lie beside it.
	env.Defer(func() { os.RemoveAll(env.WorkDir + ".ralph-worktrees") })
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

// AgentlessPath returns a PATH with the test binary and the machine's tools,
// but none of its agent CLIs: a test must never spend somebody's money. Nor
// has it gh, which would hand out their token.
func AgentlessPath(t *testing.T) string {
	agents := strings.Fields("ralph claude codex gemini opencode copilot qwen pi kiro-cli amp forge roo cursor-agent gh")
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

// root finds the top of the repository, from the package under test.
func root() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}
