package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ralph/ralph/internal/view/history"
)

// A project is a scratch repository, for tests that need more control over
// ralph's process than a script has. Its agents are in bin/, beside it.
type project struct {
	*testing.T
	home, dir string
	env       []string
}

// newProject unpacks a txtar archive, and runs a shell script to make it a repository.
func newProject(t *testing.T, archive, setup string) *project {
	home, err := filepath.EvalSymlinks(t.TempDir())
	p := &project{T: t, home: home, dir: filepath.Join(home, "my café")}
	p.check(err)
	p.env = []string{
		"HOME=" + home, "PATH=" + filepath.Join(home, "bin") + string(os.PathListSeparator) + agentlessPath(t),
		"GORACE=atexit_sleep_ms=0", "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + home,
	}
	for _, file := range txtar.Parse([]byte(archive + "-- ../.gitconfig --\n[user]\nname = Test\nemail = test@example.com\n")).Files {
		path := filepath.Join(p.dir, file.Name)
		p.check(os.MkdirAll(filepath.Dir(path), 0o755))
		p.check(os.WriteFile(path, file.Data, 0o755))
	}
	p.sh(setup)
	return p
}

const firstCommit = "git init -q -b main && git add -A && git commit -qm first"

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// exits runs a shell script, which must end with the status, and returns its output.
func (p *project) exits(status int, script string) string {
	p.Helper()
	cmd := p.command(script)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != status {
		p.Fatalf("%s: %v, want exit status %d\n%s", script, err, status, out)
	}
	return string(out)
}

func (p *project) sh(script string) string {
	p.Helper()
	return p.exits(0, script)
}

// start runs ralph in the background, with its standard input left open.
func (p *project) start(args string) (*exec.Cmd, *bytes.Buffer) {
	cmd, out := p.command("exec ralph "+args), &bytes.Buffer{}
	cmd.Stdout, cmd.Stderr = out, out
	_, err := cmd.StdinPipe()
	p.check(err)
	p.check(cmd.Start())
	p.Cleanup(func() { _ = cmd.Process.Kill() })
	return cmd, out
}

// await waits until a shell condition holds.
func (p *project) await(condition string) {
	p.Helper()
	for deadline := time.Now().Add(2 * time.Minute); p.command(condition).Run() != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("never true: %s", condition)
		}
	}
}

func (p *project) contains(text string, wants ...string) {
	p.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			p.Errorf("no %q in:\n%s", want, text)
		}
	}
}

// story lists the routed events of the latest run, with their iterations.
func (p *project) story() string {
	var entries []history.EventEntry
	p.check(json.Unmarshal([]byte(p.sh("ralph events --format json")), &entries))
	var told strings.Builder
	for _, e := range entries {
		if e.Topic != history.TopicSummary && e.Topic != history.TopicTerminate && e.Topic != "human.guidance" {
			told.WriteString(strings.Repeat("+", e.Iteration) + " " + e.Topic + " " + e.Payload.Text() + "\n")
		}
	}
	return told.String()
}
