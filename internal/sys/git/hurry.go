package git

import (
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// grace is what a git has to finish in, once the program is in a hurry.
const grace = 5 * time.Second

var (
	hurried = make(chan struct{})
	// Hurry says that this program has been told to end. From then on no git is
	// waited for without limit.
	Hurry = sync.OnceFunc(func() { close(hurried) })
)

// watch ends a started git, and all that it started, if it outlasts its grace.
// TERM comes first, on which git removes its locks.
func watch(cmd *exec.Cmd) (stop func()) {
	done, group := make(chan struct{}), -cmd.Process.Pid
	go func() {
		select {
		case <-done:
			return
		case <-hurried:
		}
		wait := grace
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
			select {
			case <-done:
				return
			case <-time.After(wait):
				_ = syscall.Kill(group, signal)
				wait = time.Second
			}
		}
	}()
	return func() { close(done) }
}
