package proc

import (
	"os"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// family is global because adoption is: the system hands the orphans of all
// our children to this one process, and says nothing of whose they were.
var family = registry{children: map[int]*child{}}

// adopting makes this process the parent of its orphaned descendants, and
// reports whether the system allows that.
var adopting = sync.OnceValue(adoptOrphans)

// registry knows the children of every Run in progress.
type registry struct {
	mu       sync.Mutex
	children map[int]*child
	// eldest is the first child since there was last none. An orphan born
	// before it is not ours to end: it may be a daemon that git started.
	eldest identity
	// commands are those of os/exec that were running at the last look. To
	// recognise one takes a read of every open file's details.
	commands []identity
}

// start holds the lock across the fork, lest the new child be taken for an orphan.
func (r *registry) start(c *child) error {
	adopting()
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := c.cmd.Start(); err != nil {
		return err
	}
	p, _ := inspect(c.cmd.Process.Pid)
	c.self = identity{c.cmd.Process.Pid, p.start}
	if len(r.children) == 0 {
		r.eldest = c.self
	}
	r.children[c.self.pid] = c
	return nil
}

// tend reaps the orphans that have exited, which a script may be waiting to
// see gone, and returns the living ones that may be c's.
func (r *registry) tend(c *child) []identity {
	if !adopting() {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var ids []identity
	for _, p := range r.orphans() {
		if !p.zombie && !p.before(c.self) {
			ids = append(ids, p.identity)
		}
	}
	return ids
}

// sweep ends what the exited child c left running, forgets c, and returns how
// many processes it ended.
func (r *registry) sweep(c *child) int {
	count, _ := end(c.spec.Grace, func(met map[identity]bool) []identity { return r.leftBy(c, met) })
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.children, c.self.pid)
	return count
}

func (r *registry) leftBy(c *child, met map[identity]bool) []identity {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !adopting() {
		return withDescendants(processTable(), func(p process) bool {
			return met[p.identity] || !p.before(c.self) && c.claims(p, lineageOf(p.pid))
		})
	}
	// Whatever c left is an orphan of ours or lies beneath one, so the whole
	// table is read only when there is such an orphan.
	for {
		roots := map[identity]bool{}
		orphans := r.orphans()
		for _, p := range orphans {
			if !p.zombie && (met[p.identity] || r.mustEnd(p, c)) {
				roots[p.identity] = true
			}
		}
		var found []identity
		if len(roots) > 0 {
			found = withDescendants(processTable(), func(p process) bool { return roots[p.identity] })
		}
		// One that died while we looked may have handed us children of its own.
		died := len(roots) > 0 || slices.ContainsFunc(orphans, func(p process) bool { return p.zombie })
		if len(found) > 0 || !died {
			return found
		}
	}
}

// orphans lists the processes that we adopted, and reaps the dead among them.
func (r *registry) orphans() []process {
	var orphans []process
	var commands []identity
	for _, pid := range adoptionCandidates() {
		if r.children[pid] != nil {
			continue
		}
		switch p, ok := inspect(pid); {
		case !ok || p.parent != os.Getpid():
		case slices.Contains(r.commands, p.identity) || startedByExec(p, ownSession()):
			commands = append(commands, p.identity)
		case !p.zombie || reap(pid):
			orphans = append(orphans, p)
		}
	}
	r.commands = commands
	return orphans
}

// startedByExec tells a command of os/exec from an orphan. No descendant of a
// child can be in its adopter's session, and Go holds a handle on all that it started.
func startedByExec(p process, parentSession int) bool {
	return p.session == parentSession || p.session == p.pid && holdsHandle(p.parent, p.pid)
}

// mustEnd decides whether an orphan ends with c. One that has shed both its
// session and its environment ends with the last child that could be its source.
func (r *registry) mustEnd(orphan process, c *child) bool {
	lineage := lineageOf(orphan.pid)
	if c.claims(orphan, lineage) {
		return true
	}
	for _, other := range r.children {
		if other.claims(orphan, lineage) || other.running() && other.self.before(orphan.identity) {
			return false
		}
	}
	return r.eldest.before(orphan.identity)
}

func (c *child) claims(p process, lineage string) bool {
	return p.session == c.self.pid || hasMark(lineage, c.mark)
}

func (c *child) running() bool {
	select {
	case <-c.exited:
		return false
	default:
		return true
	}
}

func ownSession() int {
	session, _ := unix.Getsid(0)
	return session
}

func reap(pid int) bool {
	reaped, _ := syscall.Wait4(pid, nil, syscall.WNOHANG, nil)
	return reaped == pid
}
