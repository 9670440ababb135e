package proc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestEndings(t *testing.T) {
	for script, want := range map[string]string{
		"true":       "exited 0",
		"exit 3":     "exited 3",
		"kill -9 $$": "died of signal 9 (killed)",
	} {
		got := Run(t.Context(), shell(t, script))
		if got.String() != want || got.OK() != (script == "true") {
			t.Errorf("%s: %v, OK %v; want %s", script, got, got.OK(), want)
		}
	}
}

func TestStartErrorsNameTheCause(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "plain"), "#!/bin/sh\n", 0o644)
	testkit.Write(t, filepath.Join(dir, "bare"), "echo\n", 0o755)
	testkit.Write(t, filepath.Join(dir, "crlf"), "#!/bin/sh\r\n", 0o755)
	for want, spec := range map[string]Spec{
		"is empty":          {},
		"not found":         {Argv: []string{"sh"}, Env: []string{"PATH=" + dir}},
		"chmod +x":          {Argv: []string{"./plain"}, Dir: dir},
		"#!/bin/sh":         {Argv: []string{"./bare"}, Dir: dir},
		"CRLF":              {Argv: []string{"./crlf"}, Dir: dir},
		"working directory": {Argv: []string{"true"}, Dir: filepath.Join(dir, "gone")},
		"no-prompt":         {Argv: []string{"true"}, StdinFile: filepath.Join(dir, "no-prompt")},
	} {
		got := Run(t.Context(), spec)
		if got.OK() || got.LogErr != nil || !strings.Contains(got.String(), want) {
			t.Errorf("got %q (log error %v), want it to mention %q", got, got.LogErr, want)
		}
		if errors.Is(got.StartErr, exec.ErrNotFound) != (want == "not found") {
			t.Errorf("%v: wrong about being ErrNotFound", got)
		}
	}
}

func TestTheChildsEnvironmentRules(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("/usr/bin/env", filepath.Join(dir, "env")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "/nowhere")
	got := Run(t.Context(), Spec{Argv: []string{"env"}, Dir: dir, Env: []string{"PATH=/nowhere", "PATH=.", "PWD=/stale"}})
	if want := "PATH=.\nPWD=" + dir + "\n" + lineageVar; !strings.HasPrefix(got.Tail, want) {
		t.Errorf("%v with %q, want %q", got, got.Tail, want)
	}
}

func TestStdin(t *testing.T) {
	prompt := bytes.Repeat([]byte("x"), 2<<20)
	file := filepath.Join(t.TempDir(), "prompt")
	testkit.Write(t, file, "abc", 0o600)
	for want, spec := range map[string]Spec{"2097152": {Stdin: prompt}, "3": {StdinFile: file}, "0": {}} {
		spec.Argv = []string{"wc", "-c"}
		if got := Run(t.Context(), spec); strings.TrimSpace(got.Tail) != want {
			t.Errorf("read %q bytes, want %s", got.Tail, want)
		}
	}
}

func TestAPromptThatIsNeverRead(t *testing.T) {
	spec := shell(t, "exec 3<&0; sleep 1000 <&3 &")
	spec.Stdin = make([]byte, 2<<20)
	if got := Run(t.Context(), spec); !got.OK() {
		t.Error(got)
	}
}

func TestOurOwnStdinIsNotInherited(t *testing.T) {
	cmd := exec.Command(self(t), "supervise", t.TempDir(), "cat")
	if _, err := cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Run(); err != nil {
		t.Error(err)
	}
}

func TestALingererThatIgnoresTermIsKilled(t *testing.T) {
	for _, file := range []bool{false, true} {
		spec := shell(t, "trap '' TERM; echo result; sleep 1000")
		spec.StdoutIsFile = file
		spec.Talk = func(_ io.WriteCloser, stdout io.Reader) { _, _ = stdout.Read(make([]byte, 100)) }
		got := Run(t.Context(), spec)
		if got.Stopped != Lingered || got.Signal != syscall.SIGKILL || got.Tail != "result\n" {
			t.Errorf("%#v", got)
		}
	}
}

func TestQuietWorkIsLeftAlone(t *testing.T) {
	spec := shell(t, "echo emitted; sleep 0.3; echo done")
	spec.IdleTimeout = time.Hour
	if got := Run(t.Context(), spec); !got.OK() || got.Tail != "emitted\ndone\n" {
		t.Errorf("%#v", got)
	}
}

func TestTimeouts(t *testing.T) {
	silent, chatty := shell(t, "sleep 1000"), shell(t, "while :; do echo; sleep 0.01; done")
	silent.IdleTimeout, chatty.Timeout = shortGrace, shortGrace
	for want, spec := range map[Stop]Spec{Idle: silent, TimedOut: chatty} {
		if got := Run(t.Context(), spec); got.Stopped != want || got.OK() {
			t.Errorf("%v, want %s", got, want)
		}
	}
}

func TestStopSignalComesFirstAndLastWordsAreKept(t *testing.T) {
	refused := errors.New("not logged in")
	var heard bytes.Buffer
	spec := shell(t, "trap 'echo cost; exit 0' USR1; echo 401; while :; do sleep 0.01; done")
	spec.StopSignal, spec.Grace = syscall.SIGUSR1, time.Hour
	spec.Stdout = writerFunc(func(p []byte) error { heard.Write(p); return refused })
	got := Run(t.Context(), spec)
	if got.Stopped != Aborted || !errors.Is(got.Cause, refused) || got.ExitCode != 0 || got.OK() {
		t.Errorf("%#v", got)
	}
	if heard.String() != "401\ncost\n" {
		t.Errorf("heard %q", &heard)
	}
}

func TestTalk(t *testing.T) {
	for script, want := range map[string]Stop{"cat": NotStopped, "cat; sleep 1000": Lingered} {
		var reply string
		spec := shell(t, script)
		if want == NotStopped {
			spec.Grace = time.Hour
		}
		spec.Talk = func(stdin io.WriteCloser, stdout io.Reader) {
			fmt.Fprintln(stdin, "hello")
			reply, _ = bufio.NewReader(stdout).ReadString('\n')
		}
		if got := Run(t.Context(), spec); got.Stopped != want || reply != "hello\n" || got.Tail != reply {
			t.Errorf("%s: %#v with reply %q", script, got, reply)
		}
	}
}

func TestTalkEndsWhenTheChildDies(t *testing.T) {
	var said []byte
	spec := shell(t, "sleep 1000 & echo bye; exit 1")
	spec.Talk = func(_ io.WriteCloser, stdout io.Reader) { said, _ = io.ReadAll(stdout) }
	if got := Run(t.Context(), spec); got.ExitCode != 1 || string(said) != "bye\n" {
		t.Errorf("%v, having said %q", got, said)
	}
}
