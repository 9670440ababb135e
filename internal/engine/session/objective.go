package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/charset"
)

// maxPrompt is the largest prompt that a run takes.
const maxPrompt = 8 << 20

// Objective reads the prompt. Text beats a file, and the flags beat the workflow.
func Objective(w *workspace.Workspace, workflow *hats.Workflow, text, file string) (hats.RunInfo, error) {
	if text == "" && file == "" {
		text, file = workflow.Loop.Prompt, workflow.Loop.PromptFile
	}
	info := hats.RunInfo{
		Prompt:     charset.Decode([]byte(text)),
		SpecDir:    filepath.Clean(workflow.Core.SpecsDir),
		Scratchpad: workflow.Core.Scratchpad.Path,
	}
	source := "the prompt"
	if text == "" {
		var err error
		file = spelledOnDisk(w, file)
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

// spelledOnDisk finds a file in another letter case, as macOS does by itself.
func spelledOnDisk(w *workspace.Workspace, file string) string {
	if _, err := os.Lstat(w.Path(file)); err == nil {
		return file
	}
	dir, name := filepath.Split(file)
	entries, _ := os.ReadDir(w.Path(dir))
	alike := slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !strings.EqualFold(e.Name(), name) })
	if len(alike) != 1 {
		return file
	}
	return dir + alike[0].Name()
}

func readPrompt(w *workspace.Workspace, file string) (string, error) {
	if info, err := os.Stat(w.Path(file)); err == nil && info.IsDir() {
		return "", fmt.Errorf("%s is a folder; name a file in it with -P FILE, or give its path as the text with -p", file)
	}
	text, err := files.Read(w.Path(file), maxPrompt)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the prompt file %s does not exist; name one with -P FILE, or give the text with -p", file)
	} else if err != nil {
		return "", fmt.Errorf("cannot read the prompt: %w", err)
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.Count(first, "\x00") > 1 || strings.HasPrefix(first, "%PDF-") {
		return "", fmt.Errorf("the prompt file %s is not plain text; save it as that in UTF-8, or write a prompt that names it", file)
	}
	return text, nil
}

// relative gives a path in the workspace from its root, so that it holds in a worktree too.
func relative(w *workspace.Workspace, path string) string {
	if rel, inside := files.Below(w.Root, w.Path(path)); inside {
		return rel
	}
	return w.Path(path)
}
