package journal

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
)

// A Writer appends to a journal. The caller holds the run's lock.
type Writer struct {
	file *os.File
}

// Append opens a journal for writing after its first length bytes, which are
// the whole records in it, and reports whether it dropped a torn one.
func Append(path string, length int64) (w *Writer, torn bool, err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, false, err
	}
	info, err := file.Stat()
	if err == nil {
		err = errors.Join(file.Truncate(length), syncDirs(filepath.Dir(path)))
	}
	if err != nil {
		file.Close()
		return nil, false, err
	}
	return &Writer{file}, info.Size() > length, nil
}

// syncDirs makes the names of a new journal and of its folder durable.
func syncDirs(dir string) error {
	for _, path := range []string{dir, filepath.Dir(dir)} {
		d, err := os.Open(path)
		if err != nil {
			return err
		}
		// Some file systems cannot sync a folder, and need not.
		_ = d.Sync()
		d.Close()
	}
	return nil
}

// Write returns once the record is on disk. After an error, write no more.
func (w *Writer) Write(r Record) error {
	line, err := r.Line()
	if err != nil {
		return err
	}
	if _, err := w.file.Write(line); err != nil {
		return err
	}
	return w.file.Sync()
}

// Restore writes a journal that was deleted back to its path, and goes on there.
func (w *Writer) Restore() error {
	fresh, _, err := Append(w.file.Name(), 0)
	if err != nil {
		return err
	}
	if _, err := io.Copy(fresh.file, io.NewSectionReader(w.file, 0, math.MaxInt64)); err != nil {
		return errors.Join(err, fresh.Close())
	}
	w.file.Close()
	w.file = fresh.file
	return w.file.Sync()
}

// Close closes the file.
func (w *Writer) Close() error { return w.file.Close() }
