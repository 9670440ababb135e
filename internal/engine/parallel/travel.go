package parallel

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/scratchpad"
)

// Supplies reads what [Named.Open] may take from the checkout, for a clone that has
// to stand in for it. It leaves out the settings files, which may hold secrets.
func (n Named) Supplies(checkout *workspace.Workspace) (all queue.Spec, _ error) {
	names := slices.Concat(needs(checkout.Root, n.Workflow, n.Objective), beside(checkout.Root, n.Objective), []string{scratchpad.MemoriesPath})
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		info, err := os.Stat(checkout.Path(name))
		if err != nil || !info.Mode().IsRegular() || info.Size() > queue.MostSpecBytes ||
			slices.ContainsFunc(n.Workflow.Sources.Files, func(f hats.File) bool { return f.Name == name }) {
			continue
		}
		data, err := os.ReadFile(checkout.Path(name))
		if err != nil {
			return nil, err
		}
		all = append(all, queue.File{Path: name, Data: data, Executable: info.Mode()&0o100 != 0})
	}
	return all, nil
}

// Forget removes every trace of the parallel runs in a clone that only holds copies of what is kept elsewhere.
func Forget(ctx context.Context, clone *workspace.Workspace) (err error) {
	for _, w := range clone.Parallels() {
		if _, failure := Discard(ctx, w, true); failure != nil {
			return failure
		}
		for _, run := range w.Runs() {
			err = errors.Join(err, clone.Repo.DeleteRefs(run.Refs()))
		}
		err = errors.Join(err, clone.Repo.DeleteRefs("refs/ralph/removed"), clone.UnclaimParallel(w.Parallel))
	}
	return err
}
