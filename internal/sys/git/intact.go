package git

import (
	"os"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
)

// OwnLines remembers the lines of the user's uncommitted files. It spares
// [Repo.Lost], which lists whole trees, for a job that only added to them.
type OwnLines struct {
	own   Snapshot
	files map[string]ownFile
}

// An ownFile is a file's lines as the user left it, and as their HEAD has it.
type ownFile struct{ left, committed lineSet }

// Intact reports that each of their paths that a job changed plainly still holds
// their work. The commit own is the snapshot of the tree as they left it.
func (o *OwnLines) Intact(r *Repo, own string, after Snapshot, theirs []string) bool {
	if o.own.Commit != own {
		snapshot, err := r.LoadSnapshot(own)
		if err != nil {
			return false
		}
		*o = OwnLines{snapshot, map[string]ownFile{}}
	}
	for _, path := range lists.Filter(after.Changed, newPathSet(theirs).covers) {
		if !o.holds(r, path) {
			return false
		}
	}
	return true
}

// holds wants every line that the user left, and one that their HEAD lacks: a
// file that was reset has all the lines of one that they had only shortened.
func (o *OwnLines) holds(r *Repo, path string) bool {
	const largest = 1 << 20
	if info, err := os.Lstat(r.abs(path)); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	file, known := o.files[path]
	if !known {
		// What a commit lacks has no lines.
		left, _ := r.blob(o.own.Tree + ":" + path)
		committed, _ := r.blob(r.orEmpty(o.own.Head) + ":" + path)
		file = ownFile{linesOf(left), linesOf(committed)}
		o.files[path] = file
	}
	text, err := os.ReadFile(r.abs(path))
	now := linesOf(string(text))
	return err == nil && len(file.left) > 0 && now.hasAll(file.left) && !file.committed.hasAll(now)
}

func (lines lineSet) hasAll(wanted lineSet) bool {
	for line := range wanted {
		if !lines[line] {
			return false
		}
	}
	return true
}

// A lineSet holds the lines of a text that are not blank, without their spaces.
type lineSet map[string]bool

func linesOf(text string) lineSet {
	lines := lineSet{}
	for line := range strings.Lines(text) {
		lines[strings.Join(strings.Fields(line), "")] = true
	}
	delete(lines, "")
	return lines
}
