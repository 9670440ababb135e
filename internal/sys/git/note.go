package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/internal/sys/files"
)

// A note is a small JSON file in a git directory. Most say what a call is
// about to do, so that the same call can finish it after a crash.
type note[T any] string

func noteIn[T any](gitDir, name string) note[T] {
	return note[T](filepath.Join(gitDir, "ralph-"+name+".json"))
}

func (n note[T]) read() (value T, found bool, err error) {
	err = files.ReadJSON(string(n), &value)
	if errors.Is(err, os.ErrNotExist) {
		return value, false, nil
	}
	if err != nil {
		return value, false, fmt.Errorf("reading %s: %w", n, err)
	}
	return value, true, nil
}

func (n note[T]) write(value T) error {
	return files.ReplaceJSON(string(n), value)
}

func (n note[T]) exists() bool { return files.Exists(string(n)) }

func (n note[T]) remove() { os.Remove(string(n)) }
