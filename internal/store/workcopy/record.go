package workcopy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
)

// A record is what a process needs in order to work in a copy. It is kept in
// the copy's git directory, and so goes with the copy, and frees its slot.
type record struct {
	// Slot is a number from 1 that no other copy of the repository has.
	Slot int `json:"slot"`
	// Sources are the tops of the trees that it was made from, nearest first.
	Sources []string `json:"sources"`
	// PythonPath lists its folders that stand for installs outside the project.
	PythonPath []string `json:"python_path,omitempty"`
}

func recordFile(gitDir string) string { return filepath.Join(gitDir, "ralph-copy.json") }

// recordOf returns the record of the copy at top, or nil if that is no copy.
func recordOf(top string) *record {
	if gitDir := git.LinkedDir(top); gitDir != "" {
		return readRecord(gitDir)
	}
	return nil
}

func readRecord(gitDir string) *record {
	var r record
	if files.ReadJSON(recordFile(gitDir), &r) != nil {
		return nil
	}
	return &r
}

func (m Maker) writeRecord(tree *git.Repo) error {
	r := record{Sources: []string{m.From.Top}}
	if source := recordOf(m.From.Top); source != nil {
		r.Sources, r.PythonPath = append(r.Sources, source.Sources...), source.PythonPath
	} else {
		r.PythonPath = editableFolders(m.From, m.environ())
	}
	return r.writeWithSlot(tree.CommonDir, tree.GitDir)
}

// writeWithSlot takes the lowest slot that is free.
func (r record) writeWithSlot(commonDir, gitDir string) error {
	unlock, err := files.Lock(filepath.Join(commonDir, "ralph-slots.flock"))
	if err != nil {
		return err
	}
	defer unlock()
	others, err := os.ReadDir(filepath.Dir(gitDir))
	if err != nil {
		return err
	}
	taken := []int{0}
	for _, other := range others {
		if theirs := readRecord(filepath.Join(filepath.Dir(gitDir), other.Name())); theirs != nil {
			taken = append(taken, theirs.Slot)
		}
	}
	for slices.Contains(taken, r.Slot) {
		r.Slot++
	}
	return r.write(gitDir)
}

func (r record) write(gitDir string) error { return files.WriteJSON(recordFile(gitDir), r) }

// Origin returns the folder of the user's checkout that dir stands for. Outside a copy that is dir.
func Origin(dir string) string {
	top := git.TopOf(dir)
	if r := recordOf(top); r != nil && len(r.Sources) > 0 {
		return filepath.Join(r.Sources[len(r.Sources)-1], strings.TrimPrefix(dir, top))
	}
	return dir
}
