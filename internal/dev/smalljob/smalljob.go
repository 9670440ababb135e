// Package smalljob takes a stock workflow through one small job with a scripted
// agent, and returns the prompts. Tests and the benchmark share it.
package smalljob

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed job.txt
var files []byte

// A Run says how to do the job.
type Run struct {
	Workflow string
	// Flags are further flags of `ralph run`.
	Flags []string
	// Mishaps has the agent make mistakes, so that work is sent back.
	Mishaps bool
	// Home is a new or empty folder. Path finds ralph, git and go.
	Home, Path string
	// Results is a folder in which runs share what `go test` printed.
	Results string
}

// A Turn is what one hat was told.
type Turn struct{ Hat, Prompt string }

const bug = "Two at 250 cents make a Total of 250."

// objectives holds the flags of the workflows that do not just take spec.md.
var objectives = map[string][]string{
	"debug":     {"-p", bug},
	"diagnose":  {"-p", bug},
	"research":  {"-p", "Which requirements of spec.md does the code meet?"},
	"review":    {"-p", "Review the code against spec.md."},
	"revise":    {"-p", bug},
	"spec-loop": {"--param", "spec=docs/specs/prices"},
	"tasks":     {"-p", "Meet the requirements of spec.md.", "--param", "name=shop"},
}

// Play runs the workflow to completion, or as far as --max-iterations allows, and returns its turns in order.
func (r Run) Play() ([]Turn, error) {
	if err := r.Unpack(); err != nil {
		return nil, err
	}
	const script = `git init -q -b main; git add -A; git commit -qm First; exec ralph run "$@"`
	cmd := exec.Command("sh", slices.Concat([]string{"-ec", script, "sh"}, r.Args())...)
	cmd.Dir, cmd.Env = filepath.Join(r.Home, "project"), r.Environment()
	if out, err := cmd.CombinedOutput(); err != nil && !bytes.Contains(out, []byte("Stopped (max_iterations)")) {
		return nil, fmt.Errorf("%s: %w\n%s", r.Workflow, err, out)
	}
	return r.Turns()
}

// Args returns what follows `ralph run`.
func (r Run) Args() []string {
	objective, special := objectives[r.Workflow]
	if !special {
		objective = []string{"-P", "spec.md"}
	}
	return slices.Concat([]string{"--auto", "-H", "builtin:" + r.Workflow}, objective, r.Flags)
}

// Unpack writes the agent, and the folder "project", in Home.
func (r Run) Unpack() error {
	archive := txtar.Parse(files)
	archive.Files = append(archive.Files, txtar.File{Name: ".gitconfig", Data: []byte("[user]\nname = Test\nemail = test@example.com\n")})
	if err := txtar.Write(archive, r.Home); err != nil {
		return err
	}
	return errors.Join(os.Chmod(filepath.Join(r.Home, "bin", "agent"), 0o700), os.Chmod(filepath.Join(r.Home, "bin", "go"), 0o700))
}

// Environment is ralph's.
func (r Run) Environment() []string {
	cache, _ := exec.Command("go", "env", "GOCACHE").Output()
	env := []string{
		"HOME=" + r.Home, "PATH=" + filepath.Join(r.Home, "bin") + string(os.PathListSeparator) + r.Path, "WORKFLOW=" + r.Workflow,
		"RESULTS=" + r.Results, "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0",
		// With the paths trimmed, one build of the project serves every run.
		"GOCACHE=" + strings.TrimSpace(string(cache)), "GOFLAGS=-buildvcs=false -trimpath -vet=off",
	}
	if r.Mishaps {
		env = append(env, "MISHAPS=1")
	}
	return env
}

// Turns reads the files that the agent left, which are named ITERATION-HAT.
func (r Run) Turns() (turns []Turn, err error) {
	dir := filepath.Join(r.Home, "prompts")
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		prompt, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		_, hat, _ := strings.Cut(entry.Name(), "-")
		turns = append(turns, Turn{hat, string(prompt)})
	}
	return turns, nil
}

// SameStart returns how many bytes two prompts share from their start.
func SameStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
