package workspace

import (
	"path/filepath"

	"github.com/ralph/ralph/internal/sys/files"
)

// Glimpse is [Open] without a call of git, for one who needs only State. It returns
// nil unless root is the top of an ordinary clone, where the files alone tell that.
func Glimpse(root string) *Workspace {
	gitDir := filepath.Join(root, ".git")
	if !files.Exists(filepath.Join(gitDir, "HEAD")) || files.Exists(filepath.Join(root, gitlessState)) {
		return nil
	}
	return &Workspace{State: filepath.Join(gitDir, "ralph")}
}
