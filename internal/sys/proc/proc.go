// Package proc runs one child process and leaves nothing of it behind.
//
// A child can exit while its descendants still work and still hold its
// pipes. So Run waits only for the exit, then ends every descendant, then reads
// what is left in the pipes without waiting for them to close.
//
// Commands that this program starts through os/exec are never signalled or
// reaped here.
package proc

import (
	"fmt"
	"io"
	"syscall"
	"time"
)

const (
	// DefaultGrace is the Grace of a Spec that gives none.
	DefaultGrace = 5 * time.Second
	// LogLimit is the most that a stored log holds. A longer one keeps its
	// head and its tail, with a mark between them.
	LogLimit = 64 << 20
	// TailLimit is the most output that a Result holds in each of its tails.
	TailLimit = 16 << 10
)

// Spec describes a child. Only Argv is required.
type Spec struct {
	Argv []string // Argv[0] is looked up on the PATH of Env
	Dir  string
	Env  []string // nil is this program's own; of two values the later wins

	// The child reads StdinFile, or else Stdin, and then end of file.
	Stdin     []byte
	StdinFile string

	// StdoutLog and StderrLog name private files to store the output in. They
	// may be the same file. A StderrLog of its own is made only if it gets any.
	StdoutLog, StderrLog string
	// MergeStderr is 2>&1: it keeps the exact order of the two streams, and
	// all of it counts as stdout.
	MergeStderr bool
	// StdoutIsFile gives the child a regular file in place of a pipe, for
	// programs that exit without flushing a pipe. Nothing else changes.
	StdoutIsFile bool

	// Stdout and Stderr get all output as it arrives, one Write at a time
	// between them. An error from either stops the child as Aborted; they
	// still get what it prints while it stops.
	Stdout, Stderr io.Writer
	// Talk, if set, holds a conversation with the child in place of Stdin. It
	// must keep reading stdout, and return once that ends. Its return closes
	// stdin, and a child still running after Grace is stopped as Lingered.
	Talk func(stdin io.WriteCloser, stdout io.Reader)

	Timeout     time.Duration  // for the whole run; 0 is none
	IdleTimeout time.Duration  // without any output; 0 is none
	StopSignal  syscall.Signal // the first sent to stop the child; 0 is SIGTERM
	Grace       time.Duration  // between one signal and the next

	// RecordDir is where the child is recorded while it runs, for
	// EndSurvivors. It is created if need be.
	RecordDir string
	// Label goes in that record, where the child's descendants find it with InheritedLabel.
	Label string
	// Witness, if set, waits for the child should this program be killed. It also
	// keeps the record, emptied, for the next child.
	Witness *Witness
}

// Stop says why Run stopped a child. Trust it over the exit code: some
// programs exit 0 when they are interrupted.
type Stop string

// The reasons to stop a child.
const (
	NotStopped Stop = ""
	TimedOut   Stop = "timeout"
	Idle       Stop = "idle"
	Cancelled  Stop = "cancelled" // the context ended
	Lingered   Stop = "lingered"  // it stayed on after its final result
	Aborted    Stop = "aborted"   // see Result.Cause
)

// Result is how a child ended.
type Result struct {
	// StartErr says why the child never ran. It wraps exec.ErrNotFound when
	// the program is not on PATH.
	StartErr error
	// LogErr is a failure to write a log or record, as on a full disk. It is
	// no fault of the child's, which runs on if it had started.
	LogErr error

	ExitCode int            // -1 if it never ran or died of a signal
	Signal   syscall.Signal // the one it died of, or 0
	Stopped  Stop
	Cause    error // why it was Aborted or Cancelled
	Swept    int   // descendants that outlived it and were ended

	Tail       string // the end of both streams, in order of arrival
	StderrTail string
}

// OK reports whether the child exited 0 of its own accord.
func (r Result) OK() bool { return r.ExitCode == 0 && r.Stopped == NotStopped }

// ShellStatus returns the exit status as a shell would give it.
func (r Result) ShellStatus() int {
	const signalled = 128
	if r.Signal != 0 {
		return signalled + int(r.Signal)
	}
	return r.ExitCode
}

// String says how the child ended, in words that can follow its name.
func (r Result) String() string {
	switch {
	case r.StartErr != nil:
		return "could not start: " + r.StartErr.Error()
	case r.Stopped == TimedOut:
		return "timed out"
	case r.Stopped == Idle:
		return "was silent for too long"
	case r.Stopped == Cancelled:
		return "was interrupted"
	case r.Stopped == Lingered:
		return "did not exit after its final result"
	case r.Stopped == Aborted:
		return "was stopped: " + r.Cause.Error()
	case r.Signal != 0:
		return fmt.Sprintf("died of signal %d (%s)", r.Signal, r.Signal)
	}
	return fmt.Sprintf("exited %d", r.ExitCode)
}
