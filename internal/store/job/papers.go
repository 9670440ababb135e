package job

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func papersFile(runDir string, job int) string {
	return filepath.Join(runDir, "jobs", fmt.Sprintf("%04d.papers", job))
}

// NamePapers tells the run which files, as globs, this command's verdict does not
// depend on. A turn that changes only those has made no new attempt.
func (c *Context) NamePapers(globs []string) error {
	return os.WriteFile(papersFile(c.RunDir, c.Job), []byte(strings.Join(globs, "\n")), 0o600)
}

// Papers returns the globs that a job's command gave to NamePapers, if it gave any.
func Papers(runDir string, job int) []string {
	globs, _ := os.ReadFile(papersFile(runDir, job))
	if len(globs) == 0 {
		return nil
	}
	return strings.Split(string(globs), "\n")
}
