package git

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/statcache"
	"github.com/ralph/ralph/internal/text/lists"
)

// Edits says how a working tree stood at one moment. It stores no content.
type Edits struct {
	uncommitted map[string]statcache.Stamp
	// reflog is HEAD's.
	reflog string
}

// Edits never sees half of a merge.
func (r *Repo) Edits() (edits Edits, err error) {
	err = locked(r.GitDir, "forward", func() error {
		paths, err := r.Uncommitted()
		reflog, _ := os.ReadFile(filepath.Join(r.GitDir, "logs", "HEAD"))
		edits = Edits{make(map[string]statcache.Stamp, len(paths)), string(reflog)}
		for _, path := range paths {
			edits.uncommitted[path], _ = statcache.Stat(r.abs(path))
		}
		return err
	})
	return edits, err
}

// EditedSince lists the files that were written, deleted or committed since
// that moment, other than by Merge.
func (r *Repo) EditedSince(before Edits) ([]string, error) {
	now, err := r.Edits()
	if err != nil {
		return nil, err
	}
	paths := lists.Filter(slices.AppendSeq(slices.Collect(maps.Keys(now.uncommitted)), maps.Keys(before.uncommitted)), func(path string) bool {
		stamp, is := now.uncommitted[path]
		old, was := before.uncommitted[path]
		return is != was || stamp != old
	})
	moves, grew := strings.CutPrefix(now.reflog, before.reflog)
	if !grew {
		moves = "" // The log was pruned meanwhile.
	}
	for move := range strings.Lines(moves) {
		if commits := strings.Fields(move); len(commits) > 2 && !strings.Contains(move, "\t"+mergeReason) {
			committed, _ := r.ChangedPaths(commits[0], commits[1])
			paths = append(paths, committed...)
		}
	}
	return sortedSet(paths), nil
}
