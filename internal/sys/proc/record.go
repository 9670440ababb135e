package proc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ralph/ralph/internal/sys/files"
)

const (
	recordSuffix = ".child"
	labelLine    = "label %q\n"
)

var ownIdentity = sync.OnceValue(func() identity {
	p, _ := inspect(os.Getpid())
	return p.identity
})

// record is the file that outlives us if we are killed. Its name is the
// child's mark, so it finds the child before it holds a pid. Each line is
// "BOOT PID START": first ours, then the child's and its orphans'. A label
// has a line of its own. It is never synced: what loses the page cache ends the
// processes too.
//
// A nil record records nothing.
type record struct {
	mark string
	file *os.File
	// opening is the length of our own line.
	opening int
	holds   map[identity]bool
}

func newRecord(dir, mark string) (*record, error) {
	if dir == "" {
		return nil, nil
	}
	file, err := createPrivate(filepath.Join(dir, mark+recordSuffix))
	if err != nil {
		return nil, err
	}
	r := &record{mark: mark, file: file, holds: map[identity]bool{}}
	r.opening, err = file.Write(ownIdentity().line())
	return r, err
}

func (r *record) label(label string) (err error) {
	if r != nil && label != "" {
		_, err = fmt.Fprintf(r.file, labelLine, label)
	}
	return err
}

func (r *record) add(ids []identity) error {
	for _, id := range ids {
		if r == nil || r.holds[id] {
			continue
		}
		r.holds[id] = true
		if _, err := r.file.Write(id.line()); err != nil {
			return err
		}
	}
	return nil
}

func (id identity) line() []byte { return fmt.Appendln(nil, bootID(), id.pid, id.start) }

// clear makes the record say nothing of its child, and reports whether it could.
func (r *record) clear() bool {
	clear(r.holds)
	return r.opening > 0 && r.file.Truncate(int64(r.opening)) == nil
}

// isIn is false once an agent has deleted the record.
func (r *record) isIn(dir string) bool { return files.Exists(filepath.Join(dir, r.mark+recordSuffix)) }

func (r *record) remove() {
	if r != nil {
		r.file.Close()
		os.Remove(r.file.Name())
	}
}

// recorded is what a record says. It has only the identities that date from this boot.
type recorded struct {
	path, mark, label string
	owner             identity
	// kin are the child, and then the orphans that may be its own.
	kin []identity
}

// readRecords returns those in a folder, which need not exist.
func readRecords(dir string) (all []recorded, _ error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		mark, ok := strings.CutSuffix(entry.Name(), recordSuffix)
		if !ok || mark == "" {
			continue
		}
		r := recorded{path: filepath.Join(dir, entry.Name()), mark: mark}
		if err := r.read(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return all, err
		}
		all = append(all, r)
	}
	return all, err
}

func (r *recorded) read() error {
	data, err := os.ReadFile(r.path)
	var ids []identity
	for line := range strings.Lines(string(data)) {
		var boot string
		var id identity
		if _, err := fmt.Sscanf(line, labelLine, &r.label); err == nil {
			continue
		}
		if _, err := fmt.Sscan(line, &boot, &id.pid, &id.start); err == nil && boot == bootID() {
			ids = append(ids, id)
		}
	}
	if len(ids) > 0 {
		r.owner, r.kin = ids[0], ids[1:]
	}
	return err
}

// abandoned reports that the program which started the child is gone.
func (r recorded) abandoned() bool { return r.owner.pid == 0 || !r.owner.alive() }

// EndSurvivors ends the children recorded in dir by a program that has since
// been killed, with their descendants, and returns how many processes it
// ended. It leaves alone the children of a program that still runs, the child
// that the caller itself descends from, and a process that only reuses a pid.
func EndSurvivors(dir string) (int, error) {
	s, err := readSurvivors(dir)
	if err != nil || len(s.paths) == 0 {
		return 0, err
	}
	count, left := end(DefaultGrace, s.find)
	if len(left) > 0 {
		return count - len(left), fmt.Errorf("process %d of an earlier run could not be ended: end it, then try again", left[0].pid)
	}
	for _, path := range s.paths {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return count, err
}

// survivors is what the abandoned records of one folder say.
type survivors struct {
	paths, marks []string
	ids          []identity
}

func readSurvivors(dir string) (s survivors, _ error) {
	records, err := readRecords(dir)
	for _, r := range records {
		if r.abandoned() && !hasMark(os.Getenv(lineageVar), r.mark) {
			s.paths, s.marks, s.ids = append(s.paths, r.path), append(s.marks, r.mark), append(s.ids, r.kin...)
		}
	}
	return s, err
}

func (s survivors) find(met map[identity]bool) []identity {
	table := processTable()
	known := map[int]bool{}
	for _, p := range table {
		known[p.pid] = met[p.identity] || slices.Contains(s.ids, p.identity) || s.marked(p.pid)
	}
	// A session counts only while a known member vouches for it: once it has
	// emptied, its number may be anyone's.
	sessions := map[int]bool{}
	for _, p := range table {
		if known[p.pid] && p.session > 1 && p.session != ownSession() {
			sessions[p.session] = true
		}
	}
	return withDescendants(table, func(p process) bool { return known[p.pid] || sessions[p.session] })
}

func (s survivors) marked(pid int) bool {
	lineage := lineageOf(pid)
	return slices.ContainsFunc(s.marks, func(mark string) bool { return hasMark(lineage, mark) })
}
