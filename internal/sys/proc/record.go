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
)

const recordSuffix = ".child"

var ownIdentity = sync.OnceValue(func() identity {
	p, _ := inspect(os.Getpid())
	return p.identity
})

// record is the file that outlives us if we are killed. Its name is the
// child's mark, so it finds the child before it holds a pid. Each line is
// "BOOT PID START": first ours, then the child's and its orphans'. It is never
// synced: what loses the page cache ends the processes too.
//
// A nil record records nothing.
type record struct {
	file  *os.File
	holds map[identity]bool
}

func newRecord(dir, mark string) (*record, error) {
	if dir == "" {
		return nil, nil
	}
	file, err := createPrivate(filepath.Join(dir, mark+recordSuffix))
	if err != nil {
		return nil, err
	}
	r := &record{file: file, holds: map[identity]bool{}}
	return r, r.add([]identity{ownIdentity()})
}

func (r *record) add(ids []identity) error {
	for _, id := range ids {
		if r == nil || r.holds[id] {
			continue
		}
		r.holds[id] = true
		if _, err := fmt.Fprintln(r.file, bootID(), id.pid, id.start); err != nil {
			return err
		}
	}
	return nil
}

func (r *record) remove() {
	if r != nil {
		r.file.Close()
		os.Remove(r.file.Name())
	}
}

// readRecord returns the identities in a record that date from this boot.
func readRecord(path string) ([]identity, error) {
	data, err := os.ReadFile(path)
	var ids []identity
	for line := range strings.Lines(string(data)) {
		var boot string
		var id identity
		if _, err := fmt.Sscan(line, &boot, &id.pid, &id.start); err == nil && boot == bootID() {
			ids = append(ids, id)
		}
	}
	return ids, err
}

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

func readSurvivors(dir string) (s survivors, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	for _, entry := range entries {
		mark, ok := strings.CutSuffix(entry.Name(), recordSuffix)
		if !ok || mark == "" || hasMark(os.Getenv(lineageVar), mark) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		ids, err := readRecord(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return s, err
		}
		if len(ids) == 0 || !ids[0].alive() {
			s.paths, s.marks = append(s.paths, path), append(s.marks, mark)
			s.ids = append(s.ids, ids[min(1, len(ids)):]...)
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
