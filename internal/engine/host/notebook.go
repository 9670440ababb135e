package host

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/scratchpad"
)

// A notebook keeps copies of the files that hats hand each other. Git ignores
// them, so no snapshot has them, and an agent's `git clean` would lose them.
type notebook struct {
	workspace *workspace.Workspace
	run       workspace.Run
	// hashes holds the hash of each file as the journal last saw it.
	hashes map[string]string
}

func newNotebook(w *workspace.Workspace, run workspace.Run) *notebook {
	return &notebook{workspace: w, run: run, hashes: map[string]string{}}
}

// NoteCopy returns the file that holds the content named in [journal.Record.Notes].
func NoteCopy(run workspace.Run, hash string) string { return filepath.Join(run.Dir, "notes", hash) }

func hashOf(content []byte) string { return fmt.Sprintf("%.10x", sha256.Sum256(content)) }

// survey records the files as the user left them.
func (n *notebook) survey(record *journal.Record, names []string) error {
	for _, name := range names {
		if _, err := n.record(record, name); err != nil {
			return err
		}
	}
	return nil
}

// afterJob brings back what a job deleted, records the rest, and reports
// whether the scratchpad or the tasks changed.
func (n *notebook) afterJob(record *journal.Record, shared []string, own string) (changed bool, err error) {
	for _, name := range append(shared, own) {
		if name == "" {
			continue
		}
		if err := n.restore(record, name); err != nil {
			return false, err
		}
		differs, err := n.record(record, name)
		if err != nil {
			return false, err
		}
		changed = changed || differs && name != n.workspace.Memories()
	}
	return changed, nil
}

func (n *notebook) restore(record *journal.Record, name string) error {
	path, reachable := n.workspace.NotePath(n.run, name)
	if n.hashes[name] == "" || !reachable {
		return nil
	}
	_, err := os.Lstat(path)
	restored := errors.Is(err, fs.ErrNotExist)
	if !restored && name != n.workspace.Memories() {
		return nil
	}
	before, err := os.ReadFile(NoteCopy(n.run, n.hashes[name]))
	if err != nil || hashOf(before) != n.hashes[name] {
		// Copies are not synced, so a power cut may have taken this one.
		return nil
	}
	if name == n.workspace.Memories() {
		restored, err = scratchpad.Memories(path).Restore(before)
	} else {
		err = files.Replace(path, before, 0o644)
	}
	if restored {
		record.Notices = append(record.Notices, "what was deleted from "+name+" is restored")
	}
	return err
}

// record notes a file's content, if it is new.
func (n *notebook) record(record *journal.Record, name string) (changed bool, err error) {
	path, _ := n.workspace.NotePath(n.run, name)
	content, err := os.ReadFile(path)
	hash := ""
	if err == nil {
		hash = hashOf(content)
	}
	if hash == n.hashes[name] {
		return false, nil
	}
	if record.Notes == nil {
		record.Notes = map[string]string{}
	}
	record.Notes[name] = hash
	if hash == "" {
		return true, nil
	}
	kept := NoteCopy(n.run, hash)
	if err := os.MkdirAll(filepath.Dir(kept), 0o700); err != nil {
		return true, err
	}
	return true, os.WriteFile(kept, content, 0o600)
}
