package proc

import (
	"cmp"
	"context"
	"os/exec"
	"syscall"
	"time"

	"github.com/ralph/ralph/internal/sys/pace"
)

// checkEvery paces the chores of a long run. A quick child never sees one.
const checkEvery = 100 * time.Millisecond

// Run starts the child and returns once it and all its descendants have ended
// and their output is delivered. It is safe for concurrent use.
func Run(ctx context.Context, spec Spec) Result {
	if ctx.Err() != nil {
		return Result{ExitCode: -1, Stopped: Cancelled, Cause: context.Cause(ctx)}
	}
	spec.Grace = cmp.Or(spec.Grace, DefaultGrace)
	spec.StopSignal = cmp.Or(spec.StopSignal, syscall.SIGTERM)

	c := &child{spec: spec, exited: make(chan struct{})}
	result := Result{ExitCode: -1}
	if result.StartErr = c.start(); result.StartErr == nil {
		result = c.finish(ctx)
	}
	c.streams.close()
	spec.Witness.retire(c.record)
	c.out.close(&result)
	return result
}

// child is the state of one Run.
type child struct {
	spec    Spec
	mark    string
	cmd     *exec.Cmd
	self    identity
	exited  chan struct{}
	out     output
	streams streams
	record  *record
}

func (c *child) start() (err error) {
	if err := c.openRecord(); err != nil {
		return c.out.failed(err)
	}
	if c.cmd, err = command(c.spec, c.mark); err != nil {
		return err
	}
	if err := c.out.open(c.spec); err != nil {
		return c.out.failed(err)
	}
	if err := c.streams.connect(c.cmd, c.spec, &c.out); err != nil {
		return err
	}
	if err := family.start(c); err != nil {
		return explainStart(c.cmd, err)
	}
	c.streams.start()
	c.remember(c.self)
	pace.Go(func() {
		_ = c.cmd.Wait() // ProcessState has all that there is to know
		close(c.exited)
	})
	return nil
}

// openRecord also gives the child its mark, which is the record's name.
func (c *child) openRecord() (err error) {
	if c.record = c.spec.Witness.takeSpare(c.spec.RecordDir); c.record != nil {
		c.mark = c.record.mark
	} else {
		c.mark = newMark()
		c.record, err = newRecord(c.spec.RecordDir, c.mark)
	}
	if err != nil {
		return err
	}
	return c.record.label(c.spec.Label)
}

func (c *child) finish(ctx context.Context) Result {
	result := Result{ExitCode: -1}
	result.Stopped, result.Cause = c.watch(ctx)
	if result.Stopped != NotStopped {
		c.stop()
	}
	<-c.exited
	if state := c.cmd.ProcessState; state != nil {
		result.ExitCode = state.ExitCode()
		if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
			result.Signal = status.Signal()
		}
	}
	result.Swept = family.sweep(c)
	return result
}

// watch waits until the child exits or there is a reason to stop it.
func (c *child) watch(ctx context.Context) (Stop, error) {
	chores := time.NewTicker(checkEvery)
	defer chores.Stop()
	finished, idle := c.streams.talked, c.spec.IdleTimeout
	deadline, overdue := after(c.spec.Timeout), TimedOut
	for {
		select {
		case <-c.exited:
			return NotStopped, nil
		case <-ctx.Done():
			return Cancelled, context.Cause(ctx)
		case err := <-c.out.aborted:
			return Aborted, err
		case <-deadline:
			return overdue, nil
		case <-finished:
			finished, idle = nil, 0
			deadline, overdue = after(c.spec.Grace), Lingered
		case <-chores.C:
			if idle > 0 && c.out.silence() > idle {
				return Idle, nil
			}
			c.remember(family.tend(c)...)
		}
	}
}

// after is time.After, but never fires for a duration that is not set.
func after(d time.Duration) <-chan time.Time {
	if d <= 0 {
		return nil
	}
	return time.After(d)
}

// stop signals the child's whole group, because launchers do not pass signals on.
func (c *child) stop() {
	signals := []syscall.Signal{c.spec.StopSignal, syscall.SIGTERM, syscall.SIGKILL}
	if c.spec.StopSignal == syscall.SIGTERM {
		signals = signals[1:]
	}
	for _, signal := range signals {
		_ = deliver(-c.self.pid, signal) // it may have just gone
		select {
		case <-c.exited:
			return
		case <-time.After(c.spec.Grace):
		}
	}
}

func (c *child) remember(ids ...identity) {
	if err := c.record.add(ids); err != nil {
		_ = c.out.failed(err)
	}
}
