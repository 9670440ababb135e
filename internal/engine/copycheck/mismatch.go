package copycheck

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A Mismatch is a check that passes in the checkout and fails in a fresh copy.
type Mismatch struct {
	failure string
	// ignored and uncommitted are what the copy lacks, the likeliest cause first.
	ignored, uncommitted []string
}

func (t *Trial) mismatch(failure string) error {
	repo := t.Maker.From
	ignored, err := t.Maker.LeftOut(t.Globs)
	uncommitted, statusErr := repo.Uncommitted()
	brought, globErr := repo.Globs(t.Globs)
	if err := cmp.Or(err, statusErr, globErr); err != nil {
		return err
	}
	for i, name := range ignored {
		ignored[i] = repo.Relative(filepath.Join(repo.Top, name))
	}
	uncommitted = slices.DeleteFunc(uncommitted, brought.Match)
	if t.Busy {
		uncommitted = nil // The stand-in lacked them too.
	}
	return &Mismatch{failure, likeliestFirst(ignored, failure), likeliestFirst(uncommitted, failure)}
}

// caches are ignored files that a check makes again if they are missing.
var caches = strings.Fields(`__pycache__ .pytest_cache .mypy_cache .ruff_cache .coverage coverage .DS_Store .idea .vscode`)

// likeliestFirst goes by whether the check's output names a path.
func likeliestFirst(paths []string, output string) []string {
	var named, others []string
	for _, name := range paths {
		switch base := path.Base(name); {
		case slices.Contains(caches, base):
		case strings.Contains(output, base):
			named = append(named, name)
		default:
			others = append(others, name)
		}
	}
	return append(named, others...)
}

func (m *Mismatch) Error() string {
	lines := []string{"a check that passes in the checkout fails in a fresh copy of it, so no agent was started there"}
	if len(m.ignored) > 0 {
		lines = append(lines, fmt.Sprintf("A copy lacks these ignored files: %s. Name those that it needs in %s, or set `worktree: {copy: [%q]}`.",
			phrase.Paths(m.ignored), workcopy.IncludeFile, m.ignored[0]))
	}
	if len(m.uncommitted) > 0 {
		lines = append(lines, "It lacks your uncommitted work in "+phrase.Paths(m.uncommitted)+". Commit what it needs.")
	}
	return strings.Join(append(lines,
		"`worktree.setup` is a command that prepares each copy, and `worktree.check: false` skips this check.",
		"In the copy, "+shortened(m.failure)), "\n")
}

// shortened keeps the first line, which says what failed, and the end of the output.
func shortened(failure string) string {
	const most = 20
	lines := strings.Split(strings.TrimSpace(failure), "\n")
	if len(lines) > most {
		lines = slices.Concat(lines[:1], []string{"…"}, lines[len(lines)-most:])
	}
	return strings.Join(lines, "\n")
}
