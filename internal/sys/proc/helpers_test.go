package proc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

const shortGrace = 50 * time.Millisecond

// TestMain lets the test binary pose as a program that uses this package.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "supervise" {
		if _, err := EndSurvivors(os.Args[2]); err != nil {
			os.Exit(99)
		}
		spec := Spec{Argv: []string{"sh", "-c", os.Args[3]}, RecordDir: os.Args[2], Stdout: os.Stdout}
		os.Exit(Run(context.Background(), spec).ExitCode)
	}
	if len(os.Args) == 3 && os.Args[1] == "label" {
		fmt.Println(InheritedLabel(os.Args[2]))
		return
	}
	os.Exit(m.Run())
}

// prelude gives scripts "await FILE…", and $stay: sh -c "$stay" NAME is a
// process that writes its pid to NAME and then never ends.
const prelude = `
await() { for f; do until [ -s "$f" ]; do sleep 0.01; done; done; }
stay='echo $$ >$0; exec sleep 1000'
`

func shell(t *testing.T, script string) Spec {
	return Spec{Argv: []string{"sh", "-c", prelude + script}, Dir: t.TempDir(), Grace: shortGrace}
}

func self(t *testing.T) string {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func needLinux(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs setsid and a subreaper")
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

// pidIn waits for a script to write a pid to a file.
func pidIn(t *testing.T, dir, name string) (pid int) {
	t.Helper()
	eventually(t, "a pid in "+name, func() bool {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid > 0
	})
	return pid
}

func running(pid int) bool {
	p, ok := inspect(pid)
	return ok && !p.zombie
}

func wantRunning(t *testing.T, want bool, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		if got := running(pidIn(t, dir, name)); got != want {
			t.Errorf("%s: running is %v, want %v", name, got, want)
		}
	}
}

// background starts a Run, and returns a function that cancels it and waits.
func background(t *testing.T, spec Spec) func() Result {
	ctx, cancel := context.WithCancel(t.Context())
	var result Result
	done := make(chan struct{})
	go func() { result = Run(ctx, spec); close(done) }()
	stop := func() Result { cancel(); <-done; return result }
	t.Cleanup(func() { stop() })
	return stop
}

// bystander starts a command through os/exec, and ends it with the test.
func bystander(t *testing.T, cmd *exec.Cmd) *exec.Cmd {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	return cmd
}

type writerFunc func([]byte) error

func (f writerFunc) Write(p []byte) (int, error) { return len(p), f(p) }
