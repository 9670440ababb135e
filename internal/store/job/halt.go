package job

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func haltFile(runDir string, job int) string {
	return filepath.Join(runDir, "jobs", fmt.Sprintf("%04d.halt", job))
}

// Halt stops the run when this command ends, for a reason that no hat could
// mend. The workflow gets no event, and the command runs again on resume.
func (c *Context) Halt(why error) error {
	return os.WriteFile(haltFile(c.RunDir, c.Job), []byte(why.Error()), 0o600)
}

// Halted returns the reason that a job's command gave to Halt, or nil.
func Halted(runDir string, job int) error {
	why, err := os.ReadFile(haltFile(runDir, job))
	if err != nil {
		return nil //nolint:nilerr // most commands leave no such file
	}
	return errors.New(string(why))
}
