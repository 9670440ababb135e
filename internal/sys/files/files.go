// Package files reads text as editors on any system save it, resolves the paths
// that users write, copies trees, and replaces files so that a crash leaves either
// the old content or the new.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/ralph/ralph/internal/text/charset"
)

// Read returns a file's text as Decode gives it. It refuses a file of more
// than limit bytes without reading it all.
func Read(path string, limit int64) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	raw, err := io.ReadAll(io.LimitReader(f, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(raw)) > limit {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	}
	return Decode(raw), nil
}

// IsMarkdown goes by a file's name.
func IsMarkdown(name string) bool { return strings.EqualFold(filepath.Ext(name), ".md") }

// Decode is [charset.Decode] with LF line ends.
func Decode(raw []byte) string { return WithLF(charset.Decode(raw)) }

// Comparable is Decode with the stray bytes left in, or a change from one to another would go unseen.
func Comparable(raw []byte) string { return WithLF(charset.Verbatim(raw)) }

// WithLF ends each line with LF, whichever system it was typed on.
func WithLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Replace writes a file whole, creating its folder. An existing file keeps its
// mode, and a symbolic link keeps pointing at it.
func Replace(path string, data []byte, mode os.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, mode, renameio.WithTempDir(filepath.Dir(path)))
}

// AppendLines adds text on lines of its own, creating the file and its folder.
// It makes one write, so that processes may share a file.
func AppendLines(path string, text []byte, mode os.FileMode) error {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		text = append([]byte("\n"), text...)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(append(bytes.TrimSuffix(text, []byte("\n")), '\n'))
	return errors.Join(err, file.Close())
}

// Exists reports whether anything is at a path, be it only a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
