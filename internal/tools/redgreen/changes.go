package redgreen

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// files lists what differs between two trees, relative to the workspace.
func (p Prover) files(from, to string) ([]string, error) {
	paths, err := p.Repo.ChangedPaths(from, to)
	return testfile.Below(p.Repo.Prefix, slices.DeleteFunc(paths, p.Run.IsNative)), err
}

// isAsAt reports that the files are those of an earlier proof's tree.
func (a *attempt) isAsAt(tree string) bool {
	if tree == a.tree || tree == "" || len(a.Run.Native) == 0 {
		return tree == a.tree
	}
	paths, err := a.Repo.ChangedPaths(tree, a.tree)
	return err == nil && !slices.ContainsFunc(paths, func(path string) bool { return !a.Run.IsNative(path) })
}

// earlier and current return a file's text, which is empty if there is no file.
func (p Prover) earlier(tree, file string) string {
	if tree == "" {
		return ""
	}
	raw, _ := p.Repo.FileAt(tree, file)
	return files.Comparable(raw)
}

func (p Prover) current(file string) string {
	raw, _ := os.ReadFile(filepath.Join(p.Repo.Workspace(), file))
	return files.Comparable(raw)
}

// A change is the guarded part of one file, then and now.
type change struct {
	file, old, new string
	// steers marks what decides how tests run, and not what they check.
	steers bool
}

// changedFiles lists the test files and settings whose change since a tree keep accepts.
func (a *attempt) changedFiles(since string, keep func(change) bool) ([]string, error) {
	if since == "" {
		return nil, nil
	}
	files, err := a.files(since, a.tree)
	var changed []string
	for _, file := range files {
		role := testfile.RoleOf(file)
		c := change{file: file, steers: role == testfile.Settings || role == testfile.Manifest}
		switch {
		case a.isCommand(file):
			c = change{file, a.earlier(since, file), a.current(file), true}
		case role != testfile.Code:
			c.old, c.new = testfile.Guarded(file, a.earlier(since, file)), testfile.Guarded(file, a.current(file))
		}
		// New tests do no harm. New settings may.
		if c.old != c.new && (c.old != "" || c.steers) && keep(c) {
			changed = append(changed, file)
		}
	}
	return changed, err
}

// isCommand reports a script that the test command names.
func (a *attempt) isCommand(file string) bool {
	return !testfile.NamedAsTest(file) && slices.ContainsFunc(strings.Fields(a.suite.Command), func(word string) bool { return path.Clean(word) == file })
}

// altered lists the test files and settings that differ at all from a tree.
func (a *attempt) altered(since string) ([]string, error) {
	return a.changedFiles(since, func(change) bool { return true })
}

// rewritten lists those that have not merely been added to.
func (a *attempt) rewritten(since string) ([]string, error) {
	return a.changedFiles(since, func(c change) bool {
		return c.steers && path.Base(c.file) != "conftest.py" || !onlyGains(c.old, c.new)
	})
}

// onlyGains reports whether the lines of before are all in after, in order.
func onlyGains(before, after string) bool {
	rest := testfile.Substance(after)
	for _, line := range testfile.Substance(before) {
		at := slices.Index(rest, line)
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}
