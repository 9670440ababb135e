// Package detach runs this program again as a process that outlives its caller.
//
// The child reads its order from a socket. It starts with streams of the
// caller's, so whatever goes wrong early is seen. Once its run is under way it
// moves its output to a log, lets go of all that it inherited, and says so.
package detach

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"github.com/ralph/ralph/internal/engine/jobenv"
)

const (
	// childVar tells a child that it is one.
	childVar = "RALPH_DETACHED"
	// socketFD is the child's end of the socket.
	socketFD = 3
)

// Streams are a child's until it leaves. A nil one is the null device.
type Streams struct {
	// In may hold the prompt.
	In       io.Reader
	Out, Err io.Writer
}

// An Address says where a run is.
type Address struct {
	Root, Run string
	// LogOffset is where the child's own part of the log begins.
	LogOffset int64
	// Ended reports that the run ended before it was under way.
	Ended bool
}

// A Process is a child, as its parent sees it.
type Process struct {
	// Address is nil if the child ended with no run to show.
	Address *Address
	cmd     *exec.Cmd
	life    context.Context
}

// Start runs a command of this program, and hands it its order as JSON. It returns once the child's run is under way,
// or the child has ended. Until then, the end of ctx interrupts it.
func Start(ctx context.Context, command []string, order any, streams Streams) (*Process, error) {
	raw, err := json.Marshal(order)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer ours.Close()
	cmd := &exec.Cmd{
		Path: self, Args: append([]string{self}, command...), Env: slices.Concat(os.Environ(), jobenv.WithheldTokens(), []string{childVar + "=1"}),
		Stdin: streams.In, Stdout: streams.Out, Stderr: streams.Err,
		ExtraFiles: []*os.File{theirs}, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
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
	_, _ = ours.Write(raw) // a child that did not read it has ended, and says nothing
	if said, err := io.ReadAll(ours); err != nil || len(said) == 0 {
		<-life.Done()
	} else if err := json.Unmarshal(said, &p.Address); err != nil {
		return nil, err
	} else if p.Address.Ended {
		<-life.Done()
	}
	return p, nil
}

// socketPair returns two ends that no other child inherits.
func socketPair() (ours, theirs *os.File, _ error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "the socket to the child"), os.NewFile(uintptr(fds[1]), "the child's socket"), nil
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
