package proc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/ralph/ralph/internal/sys/files"
)

func command(spec Spec, mark string) (*exec.Cmd, error) {
	if len(spec.Argv) == 0 || spec.Argv[0] == "" {
		return nil, errors.New("the command is empty")
	}
	env := slices.Clip(spec.Env)
	if env == nil {
		env = os.Environ()
	}
	dir, err := filepath.Abs(spec.Dir)
	if err != nil {
		return nil, err
	}
	path, err := LookPath(spec.Argv[0], dir, env)
	if err != nil {
		return nil, err
	}
	return &exec.Cmd{
		Path: path,
		Args: spec.Argv,
		Dir:  dir,
		// Some programs trust PWD over their real directory.
		Env:         append(env, "PWD="+dir, lineageVar+"="+lineageWith(mark)),
		ExtraFiles:  spec.Witness.extraFiles(),
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}, nil
}

// LookPath finds a program as a shell would in dir with the environment env.
// If env has no PATH, this program's own is searched.
func LookPath(name, dir string, env []string) (string, error) {
	if strings.Contains(name, "/") {
		return files.From(dir, name), nil
	}
	search, ok := lookupEnv(env, "PATH")
	if !ok {
		search = os.Getenv("PATH")
	}
	for _, folder := range filepath.SplitList(search) {
		path := files.From(dir, filepath.Join(folder, name))
		if info, err := os.Stat(path); err == nil && !info.IsDir() && info.Mode()&0o111 != 0 {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s: %w", name, exec.ErrNotFound)
}

func lookupEnv(env []string, name string) (string, bool) {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value, true
		}
	}
	return "", false
}

// Getenv returns a variable's last value in env, which is the one that counts.
func Getenv(env []string, name string) string {
	value, _ := lookupEnv(env, name)
	return value
}

// explainStart names the real cause, for the kernel blames the program for all.
func explainStart(cmd *exec.Cmd, err error) error {
	if _, dirErr := os.Stat(cmd.Dir); dirErr != nil {
		return fmt.Errorf("working directory %s: %w", cmd.Dir, errors.Unwrap(dirErr))
	}
	var hint string
	switch _, statErr := os.Stat(cmd.Path); {
	case errors.Is(err, syscall.ENOEXEC):
		hint = " (a script must begin with a line such as #!/bin/sh)"
	case errors.Is(err, syscall.E2BIG):
		hint = " (pass long text on stdin or in a file)"
	case errors.Is(err, fs.ErrPermission):
		hint = " (is it executable? try chmod +x)"
	case errors.Is(err, fs.ErrNotExist) && statErr == nil:
		hint = " (its #! line names a missing interpreter, or ends in CRLF)"
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("%s: %w%s", cmd.Args[0], err, hint)
}
