package testreport

import (
	"os"
	"path/filepath"

	"github.com/ralph/ralph/internal/sys/proc"
)

// intercept runs some shell before each call of a program, however deep in
// scripts and makefiles that is. The shell may change "$@" and the environment.
func (t *testRun) intercept(program, shell string) error {
	found, missing := proc.LookPath(program, t.Dir, t.env)
	if missing != nil {
		return nil //nolint:nilerr // the command will say so, if it needs the program
	}
	dir, path := filepath.Join(t.scratch, "bin"), t.getenv("PATH")
	t.setenv("PATH", dir+string(os.PathListSeparator)+path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// A version manager's stand-in looks along PATH too, and must not come back here.
	const leave = `PATH=$(printf '%s\n' "$PATH" | tr : '\n' | grep -vxF "${0%/*}" | paste -sd: -)`
	script := "#!/bin/sh\n" + shell + "\n" + leave + "\nexec " + proc.Quote(found) + ` "$@"` + "\n"
	return os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700)
}
