package redgreen

import (
	"context"
	"errors"
	"os"
	"path"
	"strings"

	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// runMixed runs the tests of one tree against the code of another, in a scratch
// copy. One of the two is the tree as it stands.
func (a *attempt) runMixed(ctx context.Context, code, tests string) (report testreport.Report, err error) {
	scratch, err := workcopy.Maker{From: a.Repo, Settings: a.Run.Rules.Worktree}.Throwaway(ctx, a.tree)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	dir := scratch.Workspace()
	files, err := a.files(code, tests)
	for _, file := range files {
		err = errors.Join(err, a.mix(dir, file, code, tests))
	}
	if err != nil {
		return report, err
	}
	return a.suite.Run(ctx, testreport.Options{Dir: dir, Env: workcopy.Environ(dir, os.Environ()), Timeout: a.Timeout, Copy: true})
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
