package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// A lab is a scratch folder, with a HOME of its own and a fake claude first on PATH.
type lab struct {
	work  string
	ralph string
	// rival, if set, is another build of ralph to compare with.
	rival  string
	env    []string
	rounds int
}

func newLab(root, ralph string, rounds int) (*lab, error) {
	ralph, err := filepath.Abs(ralph)
	if err != nil {
		return nil, err
	}
	l := &lab{work: filepath.Join(root, "work"), ralph: ralph, rounds: rounds, env: []string{
		"PATH=" + filepath.Join(root, "bin") + ":" + filepath.Dir(ralph) + ":" + os.Getenv("PATH"),
		"HOME=" + root,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES=" + root,
	}}
	return l, errors.Join(l.write("PROMPT.md", "Keep going.\n"), l.write("ralph.yml", config), l.agent(""))
}

// config keeps an agent that does nothing from being stopped as stalled.
const config = "cli: {backend: claude}\nevent_loop: {stall_limit: 0}\n"

// agent installs a claude that reads its prompt, runs a line of shell, and reports success.
func (l *lab) agent(work string) error {
	return l.write("../bin/claude", `#!/bin/sh
cat >/dev/null
`+work+`
echo '{"type":"system","subtype":"init"}
{"type":"assistant","message":{"content":[{"type":"text","text":"Working."}]}}
{"type":"result","subtype":"success","result":"Working.","total_cost_usd":0}'
`)
}

// write makes a file, relative to the folder that commands work in.
func (l *lab) write(name, text string) error {
	path := filepath.Join(l.work, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o700)
}

func (l *lab) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = l.work, l.env
	return cmd
}

// timed runs a command, which must exit with the status given, and discards its output.
func (l *lab) timed(status int, argv ...string) (sample, error) {
	var stderr bytes.Buffer
	cmd := l.command(argv...)
	cmd.Stderr = &stderr
	began := time.Now()
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		return sample{}, errors.Join(fmt.Errorf("%q should exit %d: %s", argv, status, &stderr), err)
	}
	state := cmd.ProcessState
	return sample{time.Since(began), state.UserTime() + state.SystemTime(), peakMiB(state)}, nil
}

func peakMiB(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak / (1 << 20)
	}
	return peak / (1 << 10)
}
