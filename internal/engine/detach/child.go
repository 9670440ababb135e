package detach

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// A Child is this process, if [Start] started it. It is a writer to standard
// output that also gives the log what was printed before there was one.
type Child struct {
	Order     json.RawMessage
	parent    *os.File
	inherited []int

	mu    sync.Mutex
	early []byte
	gone  bool
}

// Self returns nil unless this process is a child. Call it once, before starting
// any other, which must not inherit the caller's files or pass for a child.
func Self() (*Child, error) {
	if os.Getenv(childVar) == "" {
		return nil, nil
	}
	os.Unsetenv(childVar)
	unix.CloseOnExec(socketFD)
	c := &Child{parent: os.NewFile(socketFD, "the socket to the parent"), inherited: inheritedFiles()}
	if err := json.NewDecoder(c.parent).Decode(&c.Order); err != nil {
		return nil, fmt.Errorf("$%s is ralph's own, and came with no run to start; unset it: %w", childVar, err)
	}
	return c, nil
}

// inheritedFiles tells them from our own in that Go opens none without close-on-exec.
func inheritedFiles() (fds []int) {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > socketFD && err == nil && flags&unix.FD_CLOEXEC == 0 {
			unix.CloseOnExec(fd)
			fds = append(fds, fd)
		}
	}
	return fds
}

func (c *Child) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.gone {
		c.early = append(c.early, p...)
	}
	return os.Stdout.Write(p)
}

// Leave lets go of the caller, and tells it where the run is.
func (c *Child) Leave(at Address, log string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if info, err := os.Stat(log); err == nil {
		at.LogOffset = info.Size()
	}
	err := errors.Join(
		reopen(log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, unix.Stdout, unix.Stderr),
		reopen(os.DevNull, os.O_RDONLY, unix.Stdin))
	if err == nil {
		_, err = os.Stdout.Write(c.early)
	}
	c.early, c.gone = nil, true
	for _, fd := range c.inherited {
		unix.Close(fd)
	}
	defer c.parent.Close()
	return errors.Join(err, json.NewEncoder(c.parent).Encode(at))
}

// End tells the caller where the run is, if that has ended before it was under way.
func (c *Child) End(at Address) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.gone {
		at.Ended = true
		_ = json.NewEncoder(c.parent).Encode(at) // a caller that is gone need not know
	}
}

func reopen(path string, flag int, fds ...int) error {
	file, err := os.OpenFile(path, flag, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	for _, fd := range fds {
		err = errors.Join(err, unix.Dup2(int(file.Fd()), fd))
	}
	return err
}
