package proc

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

var bootID = sync.OnceValue(func() string {
	id, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return "unknown"
	}
	return strings.TrimSpace(string(id))
})

// adoptOrphans declines on a kernel without process handles, where an orphan
// could not be told from a command of os/exec.
func adoptOrphans() bool {
	return hasHandles() && unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == nil
}

func hasHandles() bool {
	self, err := os.FindProcess(os.Getpid())
	if err != nil {
		return false
	}
	defer func() { _ = self.Release() }()
	return self.WithHandle(func(uintptr) {}) == nil
}

// holdsHandle reports whether a process has a pidfd open on pid.
func holdsHandle(holder, pid int) bool {
	dir := "/proc/" + strconv.Itoa(holder) + "/fdinfo/"
	want := fmt.Appendf(nil, "\nPid:\t%d\n", pid)
	return slices.ContainsFunc(numberedEntries(dir), func(fd int) bool {
		info, _ := os.ReadFile(dir + strconv.Itoa(fd))
		return bytes.Contains(info, want)
	})
}

// adoptionCandidates returns pids among which are all the orphans we adopted.
func adoptionCandidates() []int {
	const peek = unix.WEXITED | unix.WNOHANG | unix.WNOWAIT
	if unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), peek, nil) == unix.ECHILD {
		return nil
	}
	if file, err := childList(); err == nil {
		if children, err := io.ReadAll(io.NewSectionReader(file, 0, math.MaxInt64)); err == nil {
			return numbers(strings.Fields(string(children)))
		}
	}
	return numberedEntries("/proc")
}

// childList is that of the main thread, to which the kernel gives orphans. It
// stays open, since it is read after every job.
var childList = sync.OnceValues(func() (*os.File, error) {
	return os.Open(fmt.Sprintf("/proc/self/task/%d/children", os.Getpid()))
})

func numberedEntries(path string) []int {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	return numbers(names)
}

func numbers(words []string) []int {
	var found []int
	for _, word := range words {
		if n, err := strconv.Atoi(word); err == nil {
			found = append(found, n)
		}
	}
	return found
}

func processTable() []process {
	var table []process
	for _, pid := range numberedEntries("/proc") {
		if p, ok := inspect(pid); ok {
			table = append(table, p)
		}
	}
	return table
}

func inspect(pid int) (process, bool) {
	// Positions in /proc/PID/stat, counted from after the name, which may hold anything.
	const state, parent, session, threads, start = 0, 1, 3, 17, 19
	stat := statLine(pid)
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= start {
		return process{}, false
	}
	p := process{identity: identity{pid: pid}}
	p.parent, _ = strconv.Atoi(fields[parent])
	p.session, _ = strconv.Atoi(fields[session])
	p.start, _ = strconv.ParseInt(fields[start], 10, 64)
	// A process whose first thread has exited shows as a zombie while the rest work on.
	p.zombie = fields[state] == "X" || fields[state] == "Z" && fields[threads] == "1"
	return p, true
}

// statLine takes three system calls, where os.ReadFile takes eleven. It is read
// for every child, and for every process on the machine when one must be swept.
func statLine(pid int) []byte {
	const longest = 2048
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	line := make([]byte, longest)
	n, _ := unix.Read(fd, line)
	return line[:max(n, 0)]
}

func environOf(pid int) []byte {
	env, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return env
}

// outputPipe is [os.Pipe] with only the reader in the poller. That of os puts the
// child's end there too, and takes six system calls to do so and undo it.
func outputPipe() (r, w *os.File, _ error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, os.NewSyscallError("pipe2", err)
	}
	_, _ = unix.FcntlInt(uintptr(ends[0]), unix.F_SETFL, unix.O_NONBLOCK) // it cannot fail on a new pipe
	return os.NewFile(uintptr(ends[0]), "|0"), os.NewFile(uintptr(ends[1]), "|1"), nil
}

func punchHole(file *os.File, offset, length int64) error {
	return unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, offset, length)
}
