package plan

import (
	"fmt"
	"path/filepath"
	"strings"
)

const requirementsFile = "requirements.md"

// NamedAsPlan reports a file that a folder's plan is looked for in.
func NamedAsPlan(file string) bool {
	name := strings.ToLower(filepath.Base(file))
	return name == string(Markdown) || name == string(PRD)
}

// NamedAsOpening reports a file that stands for its folder.
func NamedAsOpening(file string) bool {
	return NamedAsPlan(file) || strings.EqualFold(filepath.Base(file), requirementsFile)
}

// Opening returns what a run on a spec's folder starts from: its plan, which may
// itself be a folder, or else its requirements.
func Opening(dir string) (string, error) {
	if found, err := Locate(dir); err == nil {
		return found, nil
	}
	if files := list(dir).paths(named(requirementsFile)); len(files) > 0 {
		return files[0], nil
	}
	return "", fmt.Errorf("it has no requirements.md, %s, %s or tasks/TASK-*.md", Markdown, PRD)
}
