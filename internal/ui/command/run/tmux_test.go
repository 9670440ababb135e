package run_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// A terminal is a shell in a tmux server of the test's own, in a folder of its own.
type terminal struct {
	testing.TB
	dir, socket string
	env         []string
}

func newTerminal(t testing.TB, files map[string]string) *terminal {
	testkit.Need(t, "tmux")
	//nolint:usetesting // A socket's path must be short, and TempDir's holds the test's name.
	home, err := os.MkdirTemp("", "tmux")
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{TB: t, dir: t.TempDir(), socket: filepath.Join(home, "socket")}
	term.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "PS1=$ ", "GORACE=atexit_sleep_ms=0", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(term.dir)}
	for name, text := range files {
		term.write(name, text)
	}
	t.Cleanup(func() {
		// Either may be gone already.
		_ = term.command("ralph", "stop", "--now").Run()
		_ = term.command("tmux", "-S", term.socket, "kill-server").Run()
		os.RemoveAll(home)
	})
	term.tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-i")
	return term
}

func (t *terminal) write(name, text string) {
	if err := os.WriteFile(filepath.Join(t.dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (t *terminal) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = t.dir, t.env
	return cmd
}

func (t *terminal) run(program string, args ...string) string {
	t.Helper()
	out, err := t.command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func (t *terminal) tmux(args ...string) string {
	t.Helper()
	return t.run("tmux", append([]string{"-u", "-f", os.DevNull, "-S", t.socket}, args...)...)
}

func (t *terminal) press(key string) { t.tmux("send-keys", key) }

// enter types a line.
func (t *terminal) enter(line string) {
	t.tmux("send-keys", "-l", line)
	t.press("Enter")
}

// shows waits until the screen matches every pattern.
func (t *terminal) shows(patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		t.await(pattern, func() string { return t.tmux("capture-pane", "-p") })
	}
}

func (t *terminal) await(pattern string, look func() string) {
	t.Helper()
	wanted, deadline := regexp.MustCompile("(?m)"+pattern), time.Now().Add(scenario.Patience)
	for seen := look(); !wanted.MatchString(seen); seen = look() {
		if time.Now().After(deadline) {
			t.Fatalf("no match for %q in\n%s", pattern, seen)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// restored checks that the screen, the cursor and the line discipline are the shell's again.
func (t *terminal) restored() {
	t.Helper()
	if got := strings.TrimSpace(t.tmux("display-message", "-p", "#{alternate_on} #{cursor_flag}")); got != "0 1" {
		t.Errorf("the alternate screen and the cursor are %s", got)
	}
	t.enter("stty -a | grep -o ' icanon'")
	t.shows(`^ icanon$`)
}
