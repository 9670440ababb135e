package proc

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

var bootID = sync.OnceValue(func() string {
	id, err := unix.Sysctl("kern.bootsessionuuid")
	if err != nil {
		return "unknown"
	}
	return id
})

// adoptOrphans fails because macOS gives every orphan to launchd. So one that
// sheds both its session and its environment cannot be traced.
func adoptOrphans() bool { return false }

func hasHandles() bool { return false }

func holdsHandle(_, _ int) bool { return false }

func adoptionCandidates() []int { return nil }

func processTable() []process {
	rows, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	table := make([]process, len(rows))
	for i := range rows {
		table[i] = fromKernel(&rows[i])
	}
	return table
}

func inspect(pid int) (process, bool) {
	row, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process{}, false
	}
	return fromKernel(row), true
}

func fromKernel(row *unix.KinfoProc) process {
	const zombie = 5 // SZOMB in sys/proc.h
	pid := int(row.Proc.P_pid)
	session, _ := unix.Getsid(pid)
	return process{
		identity: identity{pid, row.Proc.P_starttime.Nano()},
		parent:   int(row.Eproc.Ppid),
		session:  session,
		zombie:   row.Proc.P_stat == zombie,
	}
}

// environOf returns the arguments too, which does no harm.
func environOf(pid int) []byte {
	env, _ := unix.SysctlRaw("kern.procargs2", pid)
	return env
}

func outputPipe() (r, w *os.File, _ error) { return os.Pipe() }

// punchHole is not attempted, so here spoolLimit bounds all that a child writes to a spool.
func punchHole(*os.File, int64, int64) error { return errors.ErrUnsupported }
