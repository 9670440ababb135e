package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/ralph/ralph/internal/sys/files"
)

// fetchedRefs holds what ralph has seen of a remote's branches. The user's own
// remote-tracking branches stay as they are, since their leases rest on those.
const fetchedRefs = "refs/ralph/remote/"

const transferTimeout = 30 * time.Minute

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

// Push sets one branch, provided that the remote has it at lease: "" for not at all.
func (m Remote) Push(ctx context.Context, branch, commit, lease string) error {
	if err := m.Swap(ctx, Swap{branchRefs + branch, lease, commit}); err != nil {
		return err
	}
	return m.saw(branch, commit)
}

// A RejectedPushError says that a push was understood, and not wanted.
type RejectedPushError struct{ Branch, Why string }

func (e *RejectedPushError) Error() string {
	return fmt.Sprintf("the push of %s was refused: %s", e.Branch, e.Why)
}

// AskHook runs the user's pre-push hook as git would. Push does not, since the hook would inherit the header.
func (m Remote) AskHook(ctx context.Context, branch, commit, lease string) error {
	path, err := m.repo.git("rev-parse", "--git-path", "hooks/pre-push").withHooks().line()
	path = files.From(m.repo.Top, path)
	if info, absent := os.Stat(path); err != nil || absent != nil || info.Mode()&0o111 == 0 {
		return err
	}
	if lease == "" {
		lease = strings.Repeat("0", len(commit))
	}
	ref := branchRefs + branch
	hook := m.repo.git("-c", `alias.pre-push=!"$RALPH_HOOK"`, "pre-push", m.Name, m.URL).withHooks().withEnv("RALPH_HOOK=" + path)
	out, err := hook.withInput(fmt.Sprintln(ref, commit, ref, lease)).until(ctx)
	if failure, ok := errors.AsType[*CommandError](err); ok {
		return &RejectedPushError{Branch: branch, Why: "the pre-push hook failed\n" + strings.TrimSpace(out+failure.Stderr)}
	}
	return err
}

// Unpublished lists the commits behind some tips that the remote is not known to have.
func (m Remote) Unpublished(tips ...string) ([]string, error) {
	out, err := m.repo.git("rev-list", "--ignore-missing", "--stdin", "--not", "--remotes="+m.Name, "--glob="+fetchedRefs+"*").
		withInput(strings.Join(tips, "\n") + "\n").output()
	return strings.Fields(out), err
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

// until is output for a command that may hang: the end of ctx stops it and all that it started.
func (c call) until(ctx context.Context) (string, error) {
	limited, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := c.command()
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = strings.NewReader(c.stdin), &stdout, &stderr, 2*time.Second
	err := cmd.Start()
	if err == nil {
		defer context.AfterFunc(limited, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) })()
		err = cmd.Wait()
	}
	if ctx.Err() != nil || cmd.ProcessState != nil && cmd.ProcessState.Success() {
		return stdout.String(), ctx.Err()
	}
	return stdout.String(), c.explain(err, stderr.String())
}
