package scratchpad

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/charset"
)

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
	f := file{raw: raw, text: charset.Verbatim(raw)}
	if !strings.Contains(f.text, "\n") {
		f.text = strings.ReplaceAll(f.text, "\r", "\n")
	}
	f.crlf = 2*strings.Count(f.text, "\r\n") > strings.Count(f.text, "\n")
	f.text = strings.ReplaceAll(f.text, "\r\n", "\n")
	return f
}

func (f file) encode(text string) []byte {
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return charset.Rewrite(f.raw, text)
}

// update replaces a file's text while holding its lock. Readers need no lock,
// as the file is swapped whole.
func update(path string, change func(text string) (string, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	unlock, err := files.Lock(sibling(path, ".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	f, err := readFile(path)
	if err != nil {
		return err
	}
	text, err := change(f.text)
	if err != nil || text == f.text {
		return err
	}
	return files.Replace(path, f.encode(text), 0o644)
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
