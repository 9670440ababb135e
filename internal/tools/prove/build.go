package prove

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/ralph/ralph/internal/tools/testreport"
)

// A buildFolder keeps Cargo's compiled dependencies from one proof to the next.
// Cargo trusts file times, so it serves one proof at a time.
type buildFolder struct {
	dir     string
	release func()
}

func (l *lab) buildDir(suite testreport.Suite) string {
	if suite.Runner != "cargo" {
		return ""
	}
	if l.build == nil {
		l.build = claimBuildFolder(l.Repo.CommonDir)
		touchSources(l.copy.Top)
	}
	return l.build.dir
}

func claimBuildFolder(project string) *buildFolder {
	caches, err := os.UserCacheDir()
	dir := filepath.Join(caches, "ralph", "build", fmt.Sprintf("%.8x", sha256.Sum256([]byte(project))))
	if err == nil && os.MkdirAll(dir, 0o700) == nil {
		lock := flock.New(filepath.Join(dir, "lock"))
		if locked, _ := lock.TryLock(); locked {
			return &buildFolder{dir, func() { lock.Close() }}
		}
	}
	dir, _ = os.MkdirTemp("", "ralph-build-") // with none, each run builds afresh
	return &buildFolder{dir, func() { os.RemoveAll(dir) }}
}

// touchSources makes the copy newer than all that another proof has built since it was made.
func touchSources(top string) {
	now := time.Now()
	_ = filepath.WalkDir(top, func(file string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(file) == ".rs" {
			_ = os.Chtimes(file, now, now)
		}
		return nil
	})
}
