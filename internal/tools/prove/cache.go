package prove

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
)

// A cache remembers results by tree, command and surroundings. It may lose any
// of them, so it reports no errors.
type cache struct{ dir, surroundings string }

// How long a result is believed. What failed may have failed for want of a
// server, and would excuse the same failure in a change.
const (
	passLife = 24 * time.Hour
	failLife = time.Hour
)

func (r run) fresh() bool { return r.Exit == 0 || time.Since(r.At) < failLife }

func openCache(repo *git.Repo, rules job.Rules) cache {
	c := cache{dir: filepath.Join(repo.CommonDir, "ralph", "proofs")}
	c.surroundings = fmt.Sprint(repo.Prefix, rules.Worktree, steadyEnviron(), installed(repo.Workspace()))
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > passLife {
			_ = os.Remove(filepath.Join(c.dir, entry.Name()))
		}
	}
	return c
}

// steadyEnviron leaves out the variables that differ from one job or shell to the next.
func steadyEnviron() []string {
	return slices.Sorted(slices.Values(lists.Filter(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return !strings.HasPrefix(name, "RALPH_") && !slices.Contains([]string{"_", "PWD", "OLDPWD", "SHLVL"}, name)
	})))
}

// installed stamps the ignored files that an install or a change of secrets would touch.
func installed(dir string) (stamps []string) {
	for _, pattern := range []string{".env*", "node_modules/*", "node_modules/.*lock*", "vendor/*", "*venv/lib/*/site-packages"} {
		matches, _ := filepath.Glob(filepath.Join(dir, pattern))
		for _, path := range matches {
			// Hidden folders of node_modules are tools' caches.
			if info, err := os.Stat(path); err == nil && (!info.IsDir() || !strings.Contains(path, "node_modules/.")) {
				stamps = append(stamps, fmt.Sprint(strings.TrimPrefix(path, dir), info.Size(), info.ModTime().UnixNano()))
			}
		}
	}
	return stamps
}

func (c cache) path(key []any) string {
	return filepath.Join(c.dir, fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", c.surroundings, key))))
}

func (c cache) get(value any, key ...any) bool {
	raw, err := os.ReadFile(c.path(key))
	return err == nil && gob.NewDecoder(bytes.NewReader(raw)).Decode(value) == nil
}

func (c cache) put(value any, key ...any) {
	var raw bytes.Buffer
	if gob.NewEncoder(&raw).Encode(value) == nil && os.MkdirAll(c.dir, 0o755) == nil {
		_ = files.Replace(c.path(key), raw.Bytes(), 0o600)
	}
}
