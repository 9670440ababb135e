package parallel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/tools/plan"
)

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
	_, scripts := BackendFiles(workflow)
	paths := slices.DeleteFunc(append(Reads(workflow, objective), scripts...), func(path string) bool {
		info, err := os.Stat(filepath.Join(root, path))
		return err != nil || info.IsDir()
	})
	paths = append(paths, filepath.Clean(objective.SpecDir), filepath.Clean(workflow.Core.SpecsDir))
	return slices.DeleteFunc(paths, func(path string) bool {
		return !filepath.IsLocal(path) || slices.ContainsFunc([]string{workspace.StopFile, workspace.AgentDir, workflow.Core.Scratchpad.Path},
			func(private string) bool { return holds(path, private) })
	})
}

// beside lists the documents that a prompt file names from its own folder. If
// that is one spec's folder, it lists all that are there.
func beside(root string, objective hats.RunInfo) (paths []string) {
	dir := filepath.Dir(objective.PromptPath)
	if dir == "." {
		return nil
	}
	names := documentsIn(objective.Prompt)
	if plan.NamedAsOpening(objective.PromptPath) {
		entries, _ := os.ReadDir(filepath.Join(root, dir))
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	for _, name := range names {
		if path := filepath.Join(dir, name); files.IsMarkdown(name) && filepath.IsLocal(path) {
			paths = append(paths, path)
		}
	}
	return paths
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
			paths = append(paths, program(words))
		}
	}
	return paths
}

// program returns the file that a command runs: its first word, or an interpreter's script.
func program(words []string) string {
	if len(words) > 1 && slices.Contains([]string{"sh", "bash", "python", "python3", "node"}, filepath.Base(words[0])) {
		return words[1]
	}
	return words[0]
}
