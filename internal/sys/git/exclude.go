package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
)

// Ignored lists the untracked paths that git ignores, sorted. A folder ends in
// a slash, and what is in it may be left out.
func (r *Repo) Ignored() ([]string, error) {
	paths, err := r.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").records()
	return sortedSet(paths), err
}

// Ignores reports that git takes no notice of a path, given from the workspace.
func (r *Repo) Ignores(path string) bool {
	return gitIn(r.Workspace(), "check-ignore", "-q", "--", path).run() == nil
}

// Seen lists the files at or below a path that git tracks or does not ignore.
func (r *Repo) Seen(path string) ([]string, error) {
	return r.git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(literal)"+path).records()
}

// UntrackedUnder lists the untracked files that match a file in gitignore's
// syntax. Its patterns count from the top of the tree.
func (r *Repo) UntrackedUnder(patternFile string) ([]string, error) {
	return r.git("ls-files", "-z", "--others", "--ignored", "--exclude-from="+patternFile).records()
}

// HooksDir returns the folder of git's hooks, or "" if it is outside the working tree.
func (r *Repo) HooksDir() (string, error) {
	dir, err := r.git("config", "core.hooksPath").withHooks().optionalLine()
	if !filepath.IsLocal(dir) {
		return "", err
	}
	return filepath.Clean(dir), err
}

// KeepIgnored excludes those of the paths that the rules here do not ignore, as
// when a rule is not yet committed.
func (r *Repo) KeepIgnored(paths []string) error {
	checker := newIgnoreChecker(r.Top)
	defer checker.stop()
	ignored, err := checker.ignored(paths)
	if err != nil {
		return err
	}
	var exposed []string
	for _, path := range lists.Filter(paths, func(path string) bool { return !ignored[path] }) {
		// Such a folder may ignore all that is in it by a file of its own.
		if seen, err := r.git("ls-files", "--others", "--exclude-standard", "--", ":(literal)"+path).output(); err != nil {
			return err
		} else if seen != "" {
			exposed = append(exposed, path)
		}
	}
	return r.ExcludePaths(exposed...)
}

// ExcludePaths is Exclude for just these paths.
func (r *Repo) ExcludePaths(paths ...string) error {
	patterns := make([]string, len(paths))
	for i, path := range paths {
		patterns[i] = "/" + patternQuoter.Replace(path)
	}
	return r.Exclude(patterns...)
}

var patternQuoter = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, ` `, `\ `, "\n", "?")

// Exclude adds to info/exclude those patterns that it lacks. They are in
// gitignore's syntax, so they count from the top of the tree.
func (r *Repo) Exclude(patterns ...string) error {
	old, err := os.ReadFile(r.excludeFile())
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	lines := strings.FieldsFunc(string(old), func(c rune) bool { return c == '\n' || c == '\r' })
	missing := lists.Filter(patterns, func(pattern string) bool { return !slices.Contains(lines, pattern) })
	if len(missing) == 0 {
		return nil
	}
	return files.AppendLines(r.excludeFile(), []byte(strings.Join(missing, "\n")), 0o666)
}

func (r *Repo) excludeFile() string { return filepath.Join(r.CommonDir, "info", "exclude") }
