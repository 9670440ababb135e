package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

// Push sets one branch, provided that the remote has it at lease: "" for not at all.
func (m Remote) Push(ctx context.Context, branch, commit, lease string) error {
	if err := m.Swap(ctx, Swap{branchRefs + branch, lease, commit}); err != nil {
		return err
	}
	return m.saw(branch, commit)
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
