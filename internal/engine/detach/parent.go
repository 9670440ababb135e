// Package detach runs this program again as a process that outlives its caller.
//
// The child starts with the caller's own streams, so whatever goes wrong early
// is seen and its exit status is passed on. Once its run is under way it moves
// its output to a log, lets go of all that it inherited, and says so on a pipe.
package detach

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/term"
)

const (
	// modeVar tells a child that it is one.
	modeVar = "RALPH_DETACHED"
	// pipeFD is the child's end of the pipe.
	pipeFD = 3
)

// A Mode says what the parent does once the run is under way.
type Mode string

// The modes.
const (
	Background Mode = "background" // it exits
	Watched    Mode = "watched"    // it shows the run to a person
)

// An Address says where a run is.
type Address struct {
	Root, Run string
	// LogOffset is where the child's own part of the log begins.
	LogOffset int64
}

// A Process is a child, as its parent sees it.
type Process struct {
	// Address is nil if the child ended before its run was under way.
	Address *Address
	cmd     *exec.Cmd
	life    context.Context
}

// Start returns once the child's run is under way, or the child has ended.
// Until then, the end of ctx interrupts it.
func Start(ctx context.Context, mode Mode) (*Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer ours.Close()
	cmd := &exec.Cmd{
		Path: self, Args: os.Args, Env: append(os.Environ(), modeVar+"="+string(mode)),
		Stdout: os.Stdout, Stderr: os.Stderr, ExtraFiles: []*os.File{theirs},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		cmd.Stdin = os.Stdin // it may hold the prompt
	}
	err = cmd.Start()
	theirs.Close()
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancel(context.Background())
	p := &Process{cmd: cmd, life: life}
	go func() {
		defer end()
		_ = cmd.Wait() // Wait reads the status
	}()
	defer context.AfterFunc(ctx, p.Interrupt)()
	if said, err := io.ReadAll(ours); err != nil || len(said) == 0 {
		<-life.Done()
	} else if err := json.Unmarshal(said, &p.Address); err != nil {
		return nil, err
	}
	return p, nil
}

// Interrupt does to the child what Ctrl-C would. SIGINT might be ignored there.
func (p *Process) Interrupt() { _ = p.cmd.Process.Signal(syscall.SIGTERM) }

// Context ends when the child does.
func (p *Process) Context() context.Context { return p.life }

// Wait returns the child's exit status, as a shell would give it.
func (p *Process) Wait() int {
	const signalled = 128
	<-p.life.Done()
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalled + int(status.Signal())
	}
	return p.cmd.ProcessState.ExitCode()
}
