package plan

import (
	"fmt"
	"os"
	"strings"

	"github.com/ralph/ralph/internal/text/charset"
)

const maxPlanBytes = 16 << 20

// A source is a file's text, with the way back to its bytes. CRLF stays in it.
type source struct {
	path string
	raw  []byte
	text string
}

// An edit replaces a span of a source's text.
type edit struct {
	start, end int
	text       string
}

func readSource(path string) (*source, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxPlanBytes {
		return nil, fmt.Errorf("%s is larger than a plan may be, %d MiB", path, maxPlanBytes>>20)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return newSource(path, raw), nil
}

func newSource(path string, raw []byte) *source {
	return &source{path: path, raw: raw, text: withoutLoneCR(charset.Decode(raw))}
}

// withoutLoneCR mends the line ends of an old Mac, and moves no offset.
func withoutLoneCR(text string) string {
	if strings.Contains(text, "\n") {
		return text
	}
	return strings.ReplaceAll(text, "\r", "\n")
}

// edited returns the file's bytes with only the edit's span changed.
func (s *source) edited(e edit) []byte { return charset.Splice(s.raw, e.start, e.end, e.text) }

func (s *source) lineAt(offset int) int {
	return 1 + strings.Count(s.text[:min(offset, len(s.text))], "\n")
}

func (s *source) lineEnd() string {
	if strings.Contains(s.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
