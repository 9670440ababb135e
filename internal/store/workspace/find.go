package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNoRun says that the workspace has never had a run.
var ErrNoRun = errors.New("there is no run here yet; start one with `ralph run`")

// FindRun returns the run whose id holds the text, with the workspace that it
// was started in. It looks in the checkout and in all parallel worktrees. Given
// no text, it returns this working tree's live run, or else its latest. Given
// the name of a working tree, it does the same for that tree.
func (w *Workspace) FindRun(text string) (*Workspace, Run, error) {
	tree, text, err := w.treeOf(text)
	if err != nil {
		return nil, Run{}, err
	}
	run, err := tree.Select(text)
	if err == nil && (tree.Parallel == nil || tree.Parallel.Present()) {
		tree, err = tree.Of(run)
	}
	return tree, run, err
}

// treeOf returns the working tree that holds the run which the text means, and
// the text to pass to that tree's Select.
func (w *Workspace) treeOf(text string) (*Workspace, string, error) {
	if text == "" {
		return w, "", nil
	}
	checkout, err := w.Checkout()
	if err != nil {
		return nil, "", err
	}
	trees := append(w.Parallels(), checkout)
	name := strings.TrimPrefix(strings.Trim(text, "()"), parallelBranches)
	if at := slices.IndexFunc(trees, func(tree *Workspace) bool { return tree.RunName() == name }); at >= 0 {
		return trees[at], "", nil
	}
	matches := 0
	for _, tree := range trees {
		found := tree.matching(text)
		if len(found) == 1 && found[0].ID == text {
			return tree, text, nil
		} else if len(found) > 0 {
			w, matches = tree, matches+len(found)
		}
	}
	if matches != 1 {
		return nil, "", errMatches(matches, text)
	}
	return w, text, nil
}

// Select returns the run whose id holds the text. With no text it returns the
// live run, or else the latest.
func (w *Workspace) Select(text string) (Run, error) {
	if text == "" {
		holder := w.Holder()
		if holder == nil || holder.Run == "" {
			return w.Latest()
		}
		text = holder.Run
	}
	matches := w.matching(text)
	if len(matches) != 1 {
		return Run{}, errMatches(len(matches), text)
	}
	return matches[0], nil
}

// Latest returns the newest run of this workspace, or else of its working tree.
func (w *Workspace) Latest() (Run, error) {
	runs := w.Runs()
	if len(runs) == 0 {
		return Run{}, ErrNoRun
	}
	return runs[max(0, slices.IndexFunc(runs, func(r Run) bool { return r.Prefix() == w.prefix() }))], nil
}

func (w *Workspace) matching(text string) []Run {
	return slices.DeleteFunc(w.Runs(), func(r Run) bool { return !strings.Contains(r.ID, text) })
}

func errMatches(count int, text string) error {
	return fmt.Errorf("%d runs match %q; see `ralph loops list --all`", count, text)
}

// Selector returns the --loop-id flag that a command typed in the checkout needs
// to reach this run, or "" if it needs none.
func Selector(id string) string {
	if name := id[:max(0, len(id)-len("-"+stampLayout))]; name != "" && name != Primary {
		return " --loop-id " + name
	}
	return ""
}
