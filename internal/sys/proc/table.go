package proc

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// killPatience bounds the wait for a process that not even KILL ends at once,
// such as one stuck on a dead network disk.
const killPatience = 10 * time.Second

// identity names one process within one boot, though its pid be reused.
type identity struct {
	pid   int
	start int64 // in the system's own unit
}

// before orders processes by birth. The clock is coarse, so pids break ties.
func (a identity) before(b identity) bool {
	return a.start < b.start || a.start == b.start && a.pid < b.pid
}

func (a identity) alive() bool {
	p, ok := inspect(a.pid)
	return ok && p.identity == a && !p.zombie
}

// process is a row of the system's process table.
type process struct {
	identity
	parent, session int
	zombie          bool
}

// withDescendants returns the living processes that are roots or descend from one.
func withDescendants(table []process, isRoot func(process) bool) []identity {
	var queue []process
	children := map[int][]process{}
	for _, p := range table {
		switch {
		case p.pid == os.Getpid():
		case isRoot(p):
			queue = append(queue, p)
		default:
			children[p.parent] = append(children[p.parent], p)
		}
	}
	var found []identity
	for i := 0; i < len(queue); i++ {
		queue = append(queue, children[queue[i].pid]...)
		if !queue[i].zombie {
			found = append(found, queue[i].identity)
		}
	}
	return found
}

// ending is the work of ending a set of processes that may still be growing.
type ending struct {
	// met holds all that were signalled. They stay targets when the death of
	// a parent cuts the link by which they were found.
	met     map[identity]bool
	refused map[identity]bool // another user's
}

// end sends TERM to each process that find returns, and KILL after grace,
// until it returns none. It reports how many it met, and which still run.
func end(grace time.Duration, find func(met map[identity]bool) []identity) (count int, left []identity) {
	e := ending{met: map[identity]bool{}, refused: map[identity]bool{}}
	began := time.Now()
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		left = find(e.met)
		waited := time.Since(began)
		if e.signal(left, waited > grace) == 0 || waited > grace+killPatience {
			return len(e.met), left
		}
		time.Sleep(pause)
	}
}

// signal returns how many of the targets are worth waiting for.
func (e ending) signal(targets []identity, kill bool) (pending int) {
	for _, id := range targets {
		var err error
		if kill {
			err = deliver(id.pid, syscall.SIGKILL)
		} else if !e.met[id] {
			err = deliver(id.pid, syscall.SIGTERM)
		}
		e.met[id] = true
		if errors.Is(err, syscall.EPERM) {
			e.refused[id] = true
		}
		if !e.refused[id] {
			pending++
		}
	}
	return pending
}

// deliver signals a process or group, and wakes it in case it is suspended.
func deliver(pid int, signal syscall.Signal) error {
	err := syscall.Kill(pid, signal)
	if err == nil && signal != syscall.SIGKILL {
		_ = syscall.Kill(pid, syscall.SIGCONT)
	}
	return err
}
