package plan

import (
	"fmt"
)

// Opening returns what a run on a spec's folder starts from: its plan, which may
// itself be a folder, or else its requirements.
func Opening(dir string) (string, error) {
	if found, err := Locate(dir); err == nil {
		return found, nil
	}
	if files := entries(dir, named("requirements.md")); len(files) > 0 {
		return files[0], nil
	}
	return "", fmt.Errorf("it has no requirements.md, %s, %s or tasks/TASK-*.md", Markdown, PRD)
}
