package job

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// File returns the path of one of a job's files. Through those below, its command speaks to the run.
func File(runDir string, job int, kind string) string {
	return filepath.Join(runDir, "jobs", fmt.Sprintf("%04d.%s", job, kind))
}

// Halt stops the run when this command ends, for a reason that no hat could
// mend. The workflow gets no event, and the command runs again on resume.
func (c *Context) Halt(why error) error {
	return os.WriteFile(File(c.RunDir, c.Job, "halt"), []byte(why.Error()), 0o600)
}

// Halted returns the reason that a job's command gave to Halt, or nil.
func Halted(runDir string, job int) error {
	why, err := os.ReadFile(File(runDir, job, "halt"))
	if err != nil {
		return nil //nolint:nilerr // most commands leave no such file
	}
	return errors.New(string(why))
}

// NamePapers tells the run which files, as globs, this command's verdict does not
// depend on. A turn that changes only those has made no new attempt.
func (c *Context) NamePapers(globs []string) error {
	return os.WriteFile(File(c.RunDir, c.Job, "papers"), []byte(strings.Join(globs, "\n")), 0o600)
}

// Papers returns the globs that a job's command gave to NamePapers, if it gave any.
func Papers(runDir string, job int) []string {
	globs, _ := os.ReadFile(File(runDir, job, "papers"))
	if len(globs) == 0 {
		return nil
	}
	return strings.Split(string(globs), "\n")
}
