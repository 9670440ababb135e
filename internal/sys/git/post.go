package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// RemoteAt returns a remote that the repository need not know.
func (r *Repo) RemoteAt(url string) Remote { return Remote{repo: r, Name: url, URL: url} }

// Follow makes a folder of refs under refs/ralph/ a copy of one on the remote. It
// returns their commits, by their names in the folder. Nobody else may write there.
func (m Remote) Follow(ctx context.Context, theirs, ours string) (map[string]string, error) {
	if err := m.repo.readyRef(ours); err != nil {
		return nil, err
	}
	_ = filepath.WalkDir(filepath.Join(m.repo.CommonDir, ours), func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".lock") {
			os.Remove(path) // a killed fetch has left it
		}
		return nil
	})
	if _, err := m.transfer(ctx, fetchOnly("--prune", "--", m.URL, "+"+theirs+"/*:"+ours+"/*")...); err != nil {
		return nil, err
	}
	refs, err := m.repo.Refs(ours + "/")
	tips := make(map[string]string, len(refs))
	for _, ref := range refs {
		tips[strings.TrimPrefix(ref.Name, ours+"/")] = ref.Commit
	}
	return tips, err
}

// A Swap moves a remote's ref, provided that it is at From. "" stands for no ref, on either side.
type Swap struct{ Ref, From, To string }

// Swap fails with a [RejectedPushError] if the remote has refused any. The others may have been made.
func (m Remote) Swap(ctx context.Context, swaps ...Swap) error {
	args, specs := []string{"push", "--porcelain", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"}, []string{"--", m.URL}
	for _, s := range swaps {
		args, specs = append(args, "--force-with-lease="+s.Ref+":"+s.From), append(specs, s.To+":"+s.Ref)
	}
	out, err := m.transfer(ctx, append(args, specs...)...)
	if failure, ok := errors.AsType[*CommandError](err); ok {
		for line := range strings.Lines(out) {
			if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 && fields[0] == "!" && strings.Contains(fields[2], "rejected]") {
				_, ref, _ := strings.Cut(fields[1], ":")
				return &RejectedPushError{Branch: strings.TrimPrefix(ref, branchRefs), Why: fields[2] + "\n" + failure.Stderr}
			}
		}
	}
	return err
}

// GetFile is FileAt for a path from the top, wherever in the tree the repository was opened.
func (r *Repo) GetFile(commit, name string) ([]byte, error) {
	text, err := r.blob(commit + ":" + name)
	return []byte(text), err
}

// Author returns who the user's commits are by, as settings of git's. It is empty if git knows of nobody.
func (r *Repo) Author() map[string]string {
	ident, _ := r.git("var", "GIT_AUTHOR_IDENT").line()
	name, rest, known := strings.Cut(ident, " <")
	if !known {
		return nil
	}
	email, _, _ := strings.Cut(rest, ">")
	return map[string]string{"user.name": name, "user.email": email}
}

// The calls below are for a clone that is ralph's own, and that no other process is using.

// Configure writes a setting.
func (r *Repo) Configure(key, value string) error {
	os.Remove(filepath.Join(r.CommonDir, "config.lock"))
	return r.git("config", "--", key, value).run()
}

// Overwrite makes the working tree that of a commit, and deletes all else in it.
func (r *Repo) Overwrite(commit string) error {
	os.Remove(r.indexLock())
	os.Remove(filepath.Join(r.GitDir, "HEAD.lock"))
	if err := r.git("checkout", "-q", "--force", "--detach", commit).run(); err != nil {
		return err
	}
	return r.git("clean", "-qffdx").run()
}
