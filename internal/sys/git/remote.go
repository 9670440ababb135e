package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// fetchedRefs holds what ralph has seen of a remote's branches. The user's own
// remote-tracking branches stay as they are, since their leases rest on those.
const fetchedRefs = "refs/ralph/remote/"

// A Remote is where branches are fetched from and pushed to.
type Remote struct {
	repo *Repo
	Name string
	// URL is the one for pushing. It may hold a password.
	URL string
	// Header, if set, is sent to that URL, and stands in for the user's credentials.
	Header string
}

// Origin returns the remote origin, or the only one.
func (r *Repo) Origin() (Remote, error) {
	out, err := r.git("remote").output()
	names, remote := strings.Fields(out), Remote{repo: r, Name: "origin"}
	if len(names) == 1 {
		remote.Name = names[0]
	}
	if err != nil {
		return remote, err
	} else if !slices.Contains(names, remote.Name) {
		return remote, errors.New("the repository has no remote named origin; add one with `git remote add origin URL`")
	}
	remote.URL, err = r.git("remote", "get-url", "--push", "--", remote.Name).line()
	return remote, err
}

// RemoteAt returns a remote that the repository need not know.
func (r *Repo) RemoteAt(url string) Remote { return Remote{repo: r, Name: url, URL: url} }

// Detours returns the repository's own settings that could lead a transfer elsewhere.
func (m Remote) Detours() (string, error) {
	out, err := m.repo.git("config", "--show-scope", "--get-regexp", `^(url\.|http\.(.*\.)?(proxy|ssl|curloptresolve|followredirects)|remote\..*\.(proxy|vcs)$)`).optionalLine()
	return strings.Join(slices.DeleteFunc(strings.Split(out, "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "local") && !strings.HasPrefix(line, "worktree")
	}), "\n"), err
}

// Fetch returns the tip of a branch, or "" if the remote has none of that name.
func (m Remote) Fetch(ctx context.Context, branch string) (string, error) {
	listed, err := m.transfer(ctx, "ls-remote", "--", m.URL, branchRefs+branch)
	tip := ""
	for line := range strings.Lines(listed) {
		if commit, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); name == branchRefs+branch {
			tip = commit
		}
	}
	if err != nil || tip == "" {
		return "", err
	}
	// Several processes may want the same tip at once, so the fetch itself writes no ref.
	if _, err := m.transfer(ctx, fetchOnly("--", m.URL, tip)...); err != nil {
		return "", err
	}
	return tip, m.saw(branch, tip)
}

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

// fetchOnly spells a fetch that brings what it is asked for, and does nothing else.
func fetchOnly(args ...string) []string {
	return append([]string{"fetch", "-q", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"}, args...)
}

func (m Remote) saw(branch, tip string) error {
	return m.repo.git("-c", "core.filesRefLockTimeout=5000", "update-ref", fetchedRef(branch), tip).run()
}

// fetchedRef is flat, so that a deleted branch a is not in the way of a/b.
func fetchedRef(branch string) string { return fetchedRefs + strings.ReplaceAll(branch, "/", "%2F") }

// RemoteBranches lists the names that any remote is known to have had.
func (r *Repo) RemoteBranches() (names []string, _ error) {
	out, err := r.git("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes/", fetchedRefs).output()
	return strings.Fields(strings.ReplaceAll(out, "%2F", "/")), err
}

// transfer hands git the header in its environment, which no other user can read.
func (m Remote) transfer(ctx context.Context, args ...string) (string, error) {
	settings := [][2]string{{"http.lowSpeedLimit", "1"}, {"http.lowSpeedTime", "120"}}
	if m.Header != "" {
		// An empty value drops those before it. With these, git starts no program that the repository names.
		key := "http." + m.URL + ".extraHeader"
		settings = append(settings, [][2]string{
			{key, ""}, {key, m.Header}, {"http.followRedirects", "false"},
			{"credential.helper", ""}, {"core.askPass", ""}, {"core.fsmonitor", "false"}, {"core.alternateRefsCommand", "true"},
		}...)
	}
	first, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	c := m.repo.git(args...).withEnv(fmt.Sprint("GIT_CONFIG_COUNT=", first+len(settings)), "LC_ALL=C", "GIT_TRACE_REDACT=1")
	for i, s := range settings {
		c = c.withEnv(fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", first+i, s[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", first+i, s[1]))
	}
	return c.until(ctx)
}
