package scratchpad

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/ralph/ralph/internal/sys/files"
)

const utf8Mark = "\ufeff"

func isUTF16(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte("\xff\xfe")) || bytes.HasPrefix(raw, []byte("\xfe\xff"))
}

// A file is text with LF line ends, and the way to save it as it was found.
// Bytes that are not UTF-8 stay in the text, so that a rewrite keeps them.
type file struct {
	text string
	raw  []byte
	crlf bool
}

func readFile(path string) (file, error) {
	raw, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file{}, err
	}
	return decodeFile(raw), nil
}

func decodeFile(raw []byte) file {
	f := file{raw: raw, text: strings.TrimPrefix(string(raw), utf8Mark)}
	if isUTF16(raw) {
		if decoded, err := files.Encoding(raw).NewDecoder().Bytes(raw); err == nil {
			f.text = string(decoded)
		}
	}
	if !strings.Contains(f.text, "\n") {
		f.text = strings.ReplaceAll(f.text, "\r", "\n")
	}
	f.crlf = 2*strings.Count(f.text, "\r\n") > strings.Count(f.text, "\n")
	f.text = strings.ReplaceAll(f.text, "\r\n", "\n")
	return f
}

func (f file) encode(text string) ([]byte, error) {
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	switch {
	case isUTF16(f.raw):
		return files.Encoding(f.raw).NewEncoder().Bytes([]byte(text))
	case bytes.HasPrefix(f.raw, []byte(utf8Mark)):
		text = utf8Mark + text
	}
	return []byte(text), nil
}

// update replaces a file's text while holding its lock. Readers need no lock,
// as the file is swapped whole.
func update(path string, change func(text string) (string, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock := flock.New(sibling(path, ".lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("lock %s: %w", path, err)
	}
	defer lock.Close()
	f, err := readFile(path)
	if err != nil {
		return err
	}
	text, err := change(f.text)
	if err != nil || text == f.text {
		return err
	}
	raw, err := f.encode(text)
	if err != nil {
		return err
	}
	return files.Replace(path, raw, 0o644)
}

// sibling names a file beside the real one, so that all links to it agree.
func sibling(path, suffix string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path + suffix
}

// newID returns an id that text does not hold yet.
func newID(prefix string, now time.Time, text string) string {
	for {
		if id := fmt.Sprintf("%s-%d-%04x", prefix, now.Unix(), rand.N(1<<16)); !strings.Contains(text, id) {
			return id
		}
	}
}
