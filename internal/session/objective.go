package session

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/textfile"
	"github.com/ralph/ralph/internal/workspace"
)

// maxPrompt is the largest prompt that a run takes.
const maxPrompt = 8 << 20

// Objective reads the prompt. Text beats a file, and the flags beat the workflow.
func Objective(w *workspace.Workspace, workflow *hats.Workflow, text, file string) (hats.RunInfo, error) {
	if text == "" && file == "" {
		text, file = workflow.Loop.Prompt, workflow.Loop.PromptFile
	}
	info := hats.RunInfo{
		Prompt:     strings.ToValidUTF8(text, "\uFFFD"),
		SpecDir:    filepath.Clean(workflow.Core.SpecsDir),
		Scratchpad: workflow.Core.Scratchpad.Path,
	}
	source := "the prompt"
	if text == "" {
		var err error
		if info.Prompt, err = readPrompt(w, file); err != nil {
			return info, err
		}
		info.PromptPath, source = relative(w, file), "the prompt file "+file
		info.SpecDir = filepath.Dir(info.PromptPath)
	}
	if strings.TrimSpace(info.Prompt) == "" {
		return info, fmt.Errorf("%s is empty; say there what is to be done", source)
	}
	return info, nil
}

func readPrompt(w *workspace.Workspace, file string) (string, error) {
	text, err := textfile.Read(w.Path(file), maxPrompt)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the prompt file %s does not exist; name one with -P FILE, or give the text with -p", file)
	} else if err != nil {
		return "", fmt.Errorf("cannot read the prompt: %w", err)
	}
	return text, nil
}

// relative gives a path in the workspace from its root, so that it holds in a worktree too.
func relative(w *workspace.Workspace, path string) string {
	if rel, err := filepath.Rel(w.Root, w.Path(path)); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return w.Path(path)
}
