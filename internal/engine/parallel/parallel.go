// Package parallel gives a run a worktree of its own when its checkout is
// busy, and afterwards merges that worktree or removes it.
package parallel

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/copycheck"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

// Obstacle says why a run cannot have a worktree, or returns nil.
func Obstacle(w *workspace.Workspace, workflow *hats.Workflow) error {
	switch pad := workflow.Core.Scratchpad; {
	case !workflow.Features.Parallel:
		return errors.New("features.parallel is off")
	case w.Parallel != nil:
		return fmt.Errorf("this is a run's worktree already, and not the checkout %s", w.Home())
	case w.Repo == nil:
		return errors.New("this is not a git repository")
	case pad.Enabled && !filepath.IsLocal(pad.Path):
		return fmt.Errorf("both would write the scratchpad %s", pad.Path)
	}
	head, err := w.Repo.Head()
	if err == nil && head == "" {
		return errors.New("the repository has no commit yet")
	}
	return err
}

// Create makes a worktree from HEAD, with the uncommitted files that the run
// needs, and returns the workspace in it.
func Create(ctx context.Context, w *workspace.Workspace, workflow *hats.Workflow, objective hats.RunInfo) (*workspace.Workspace, error) {
	onto, err := w.Repo.Branch()
	if err := errors.Join(err, w.HideRuntimeFiles()); err != nil {
		return nil, err
	}
	maker, globs := makerOf(w, workflow), needs(w.Root, workflow, objective)
	if err := checkCopy(ctx, w, workflow, copycheck.Trial{Maker: maker, Globs: globs}); err != nil {
		return nil, fmt.Errorf("%w\nThe checkout is busy, so this run needs a copy; with --exclusive it waits", err)
	}
	p, err := claimName(w, onto)
	if err != nil {
		return nil, err
	}
	tree, err := maker.Open(ctx, p.Name, p.Branch(), globs)
	if err != nil {
		return nil, errors.Join(err, w.UnclaimParallel(p))
	}
	return workspace.Open(tree.Workspace())
}

// checkCopy comes before there is a run, so its logs go to a temporary folder.
func checkCopy(ctx context.Context, w *workspace.Workspace, workflow *hats.Workflow, trial copycheck.Trial) error {
	dir, err := os.MkdirTemp("", "ralph-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	run := workspace.Run{ID: "check", Dir: dir}
	trial.Env, err = jobenv.New(w, run, workflow)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(run.JobFile(0, "gate")), 0o700)); err != nil {
		return err
	}
	trial.Gates, trial.Busy = workflow.Backpressure.Gates, true
	return trial.Run(ctx)
}

// CatchUp runs `worktree.setup` in the copies of a run that has come from another clone.
func CatchUp(ctx context.Context, w *workspace.Workspace, run workspace.Run, workflow *hats.Workflow) error {
	if !run.Unsurveyed() {
		return nil
	}
	checkout, checkoutErr := w.Checkout()
	trees, err := w.ItemWorktrees(run)
	if err := errors.Join(checkoutErr, err); err != nil {
		return err
	}
	if w.Parallel != nil {
		err = makerOf(checkout, workflow).CatchUp(ctx, w.Parallel.Branch())
	}
	for _, tree := range trees {
		err = errors.Join(err, makerOf(w, workflow).CatchUp(ctx, tree.Branch))
	}
	return err
}

func makerOf(checkout *workspace.Workspace, workflow *hats.Workflow) workcopy.Maker {
	return workcopy.Maker{From: checkout.Repo, Settings: workflow.Worktree, RecordDir: checkout.ProcessDir()}
}

var (
	adjectives = strings.Fields(`amber bold brisk calm clever coral crisp dusky eager early fair fleet gentle glad golden hardy
		hazel jolly keen lively lucky mellow merry misty nimble plucky proud quiet rapid snowy sunny tidy`)
	nouns = strings.Fields(`alder badger beech brook cedar crane dove elm falcon fern finch fox hare heron ibis lark
		lynx maple marten moth newt otter owl pine quail raven reed robin seal swift thrush wren`)
)

// claimName finds a name that no run or branch has. Once names are
// scarce it adds a number.
func claimName(w *workspace.Workspace, onto string) (*workspace.Parallel, error) {
	const plainTries = 50
	for try := 0; ; try++ {
		name := adjectives[rand.N(len(adjectives))] + "-" + nouns[rand.N(len(nouns))]
		if try >= plainTries {
			name += fmt.Sprint("-", try)
		}
		p := &workspace.Parallel{Name: name, Home: w.Root}
		tip, err := w.Repo.Resolve("refs/heads/" + p.Branch())
		if err != nil {
			return nil, err
		}
		if tip != "" {
			continue
		}
		if p, err = w.ClaimParallel(name, onto); !errors.Is(err, fs.ErrExist) {
			return p, err
		}
	}
}

// agentNotes are the files that agent CLIs read by themselves.
var agentNotes = []string{"AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"}

// Reads lists the names that may be of files which a run is told to read or run.
func Reads(workflow *hats.Workflow, objective hats.RunInfo) []string {
	paths := slices.Concat(agentNotes, []string{objective.PromptPath}, documentsIn(objective.Prompt), programs(workflow))
	for _, file := range workflow.Sources.Files {
		paths = append(paths, file.Name)
	}
	return paths
}

// needs lists what the run is told to read or run. It does not take all that is
// uncommitted, since much of that is the other run's half-done work.
func needs(root string, workflow *hats.Workflow, objective hats.RunInfo) []string {
	paths := slices.DeleteFunc(Reads(workflow, objective), func(path string) bool {
		info, err := os.Stat(filepath.Join(root, path))
		return err != nil || info.IsDir()
	})
	paths = append(paths, filepath.Clean(objective.SpecDir), filepath.Clean(workflow.Core.SpecsDir))
	return slices.DeleteFunc(paths, func(path string) bool {
		return !filepath.IsLocal(path) || slices.ContainsFunc([]string{workspace.StopFile, workspace.AgentDir, workflow.Core.Scratchpad.Path},
			func(private string) bool { return holds(path, private) })
	})
}

func holds(dir, path string) bool {
	_, inside := files.Below(dir, path)
	return inside
}

// documentsIn returns the Markdown files that a text names.
func documentsIn(text string) (paths []string) {
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(" \t\r\n`'\"()[]<>,;:@", c) }) {
		if word = strings.TrimRight(word, "."); files.IsMarkdown(word) {
			paths = append(paths, word)
		}
	}
	return paths
}

// programs returns the scripts that the workflow's commands start with.
func programs(workflow *hats.Workflow) (paths []string) {
	var commands [][]string
	for _, gate := range workflow.Backpressure.Gates {
		commands = append(commands, strings.Fields(gate.Command))
	}
	for _, hat := range workflow.Hats {
		if hat.Run != nil {
			commands = append(commands, strings.Fields(hat.Run.Shell))
		}
	}
	for _, hooks := range workflow.Hooks.Events {
		for _, hook := range hooks {
			commands = append(commands, hook.Command)
		}
	}
	for _, words := range commands {
		if len(words) > 0 {
			paths = append(paths, Program(words))
		}
	}
	return paths
}

// Program returns the file that a command runs: its first word, or an interpreter's script.
func Program(words []string) string {
	if len(words) > 1 && slices.Contains([]string{"sh", "bash", "python", "python3", "node"}, words[0]) {
		return words[1]
	}
	return words[0]
}
