package scenario

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ralph/ralph/internal/dev/testkit"
)

// A Project is a scratch repository, for tests that need more control over
// ralph's process than a script has. Its agents are in bin/, beside it.
type Project struct {
	*testing.T
	Home, Dir string
	Env       []string
}

// NewProject unpacks a txtar archive, and runs a shell script to make it a repository.
func NewProject(t *testing.T, archive, setup string) *Project {
	home, err := filepath.EvalSymlinks(t.TempDir())
	p := &Project{T: t, Home: home, Dir: filepath.Join(home, "my café")}
	p.Check(err)
	p.Env = []string{
		"HOME=" + home, "PATH=" + filepath.Join(home, "bin") + string(os.PathListSeparator) + AgentlessPath(t),
		"GORACE=atexit_sleep_ms=0", "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + home,
	}
	for _, file := range txtar.Parse([]byte(archive + "-- ../.gitconfig --\n[user]\nname = Test\nemail = test@example.com\n")).Files {
		testkit.Write(t, filepath.Join(p.Dir, file.Name), string(file.Data), 0o755)
	}
	p.Sh(setup)
	return p
}

// FirstCommit is the usual setup: a repository with every file committed.
const FirstCommit = "git init -q -b main && git add -A && git commit -qm first"

// Check ends the test on an error.
func (p *Project) Check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// Command prepares a shell script to run in the project.
func (p *Project) Command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = p.Dir, p.Env
	return cmd
}

// Exits runs a shell script, which must end with the status, and returns its output.
func (p *Project) Exits(status int, script string) string {
	p.Helper()
	cmd := p.Command(script)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != status {
		p.Fatalf("%s: %v, want exit status %d\n%s", script, err, status, out)
	}
	return string(out)
}

// Sh runs a shell script, which must succeed, and returns its output.
func (p *Project) Sh(script string) string {
	p.Helper()
	return p.Exits(0, script)
}

// Start runs ralph in the background, with its standard input left open.
func (p *Project) Start(args string) (*exec.Cmd, *bytes.Buffer) {
	cmd, out := p.Command("exec ralph "+args), &bytes.Buffer{}
	cmd.Stdout, cmd.Stderr = out, out
	_, err := cmd.StdinPipe()
	p.Check(err)
	p.Check(cmd.Start())
	p.Cleanup(func() { _ = cmd.Process.Kill() })
	return cmd, out
}

// Await waits until a shell condition holds.
func (p *Project) Await(condition string) {
	p.Helper()
	if !Poll(func() bool { return p.Command(condition).Run() == nil }) {
		p.Fatalf("never true: %s", condition)
	}
}

// Contains fails the test for each wanted string that the text lacks.
func (p *Project) Contains(text string, wants ...string) {
	p.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			p.Errorf("no %q in:\n%s", want, text)
		}
	}
}
