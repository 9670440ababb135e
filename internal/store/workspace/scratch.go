package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/glob"
)

// CopyTo makes a workspace in an empty folder, with this one's files and none
// of its runs. It names the ignored folders that were too big to take.
func (w *Workspace) CopyTo(dir string) (scratch *Workspace, tooBig []string, err error) {
	runtime := make(glob.Set, len(runtimeFiles))
	for i, name := range runtimeFiles {
		runtime[i] = "**/" + strings.TrimSuffix(name, "/")
	}
	if w.Repo == nil {
		err = files.CopyTree(w.Root, dir, runtime.Match)
	} else {
		tooBig, err = w.Repo.Duplicate(dir, workcopy.MostIgnored, runtime.Match)
		dir = filepath.Join(dir, w.Repo.Prefix)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot make a scratch copy: %w", err)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, nil, err
	}
	if scratch, err = Open(dir); err != nil {
		return nil, nil, err
	}
	return scratch, tooBig, scratch.HideRuntimeFiles()
}
