package proof

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// runMixed runs the tests of one tree against the code of another, in a scratch
// copy. One of the two is the tree as it stands.
func (a *attempt) runMixed(ctx context.Context, code, tests string) (testreport.Report, error) {
	top, err := os.MkdirTemp("", "ralph-proof-")
	if err != nil {
		return testreport.Report{}, err
	}
	defer os.RemoveAll(top)
	dir := filepath.Join(top, a.Repo.Prefix)
	if err := a.copyTree(top); err != nil {
		return testreport.Report{}, err
	}
	files, err := a.files(code, tests)
	for _, file := range files {
		err = errors.Join(err, a.mix(dir, file, code, tests))
	}
	if err != nil {
		return testreport.Report{}, err
	}
	return a.suite.Run(ctx, testreport.Options{Dir: dir, Timeout: a.Timeout, Copy: true})
}

// installed names what a project needs to run but keeps out of git. Build
// output is not among them, since it may hold the newer code.
var installed = []string{"node_modules", ".venv", "venv", "vendor", ".env"}

// copyTree copies the working tree, with links to what is installed in it.
func (a *attempt) copyTree(to string) error {
	paths, err := a.Repo.ChangedPaths("", a.tree)
	if err != nil {
		return err
	}
	folders := map[string]bool{".": true, a.Repo.Prefix: true}
	for _, file := range slices.DeleteFunc(paths, testfile.IsGenerated) {
		folders[path.Dir(file)] = true
		if err := copyFile(filepath.Join(a.Repo.Top, file), filepath.Join(to, file)); err != nil {
			return err
		}
	}
	for folder := range folders {
		for _, name := range installed {
			original := filepath.Join(a.Repo.Top, folder, name)
			if _, err := os.Stat(original); err != nil {
				continue
			}
			if err := os.Symlink(original, filepath.Join(to, folder, name)); err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
	}
	return nil
}

func copyFile(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	info, err := os.Stat(from)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	raw, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, raw, info.Mode().Perm())
}

// mix gives a file in the copy the content that its role calls for.
func (a *attempt) mix(dir, file, code, tests string) error {
	source := code
	switch role := testfile.RoleOf(file); {
	case role == testfile.Manifest:
		return nil
	case role == testfile.InlineTests:
		body, _ := testfile.SplitRust(a.earlier(code, file))
		_, inline := testfile.SplitRust(a.earlier(tests, file))
		return put(dir, file, []byte(strings.TrimRight(body+"\n"+inline, "\n")+"\n"), body+inline != "")
	case role != testfile.Code, a.isCommand(file):
		source = tests
	}
	if source == a.tree {
		return nil
	}
	raw, err := a.Repo.FileAt(source, file)
	return put(dir, file, raw, err == nil)
}

// put replaces or removes a file, and follows no link out of dir.
func put(dir, file string, raw []byte, exists bool) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	mode := os.FileMode(0o755)
	if info, err := root.Lstat(file); err == nil && info.Mode().IsRegular() {
		mode = info.Mode().Perm()
	}
	if err := root.RemoveAll(file); err != nil || !exists {
		return err
	}
	if err := root.MkdirAll(path.Dir(file), 0o755); err != nil {
		return err
	}
	return root.WriteFile(file, raw, mode)
}
