package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Open is [os.OpenFile] for a regular file that every turn opens. It spares the
// five system calls in which that learns that it cannot poll one.
func Open(path string, flags int) (*os.File, error) {
	for {
		fd, err := syscall.Open(path, flags|syscall.O_CLOEXEC, 0o600)
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		} else if !errors.Is(err, syscall.EINTR) {
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

// Create opens a file, which if new only the user can read. It makes the folder if need be.
func Create(path string, flags int, folder os.FileMode) (*os.File, error) {
	file, err := Open(path, flags|os.O_CREATE)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(path), folder); err != nil {
		return nil, err
	}
	return Open(path, flags|os.O_CREATE)
}
