package plan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sort"
	"strings"

	"github.com/ralph/ralph/internal/text/charset"
	"github.com/ralph/ralph/internal/text/frontmatter"
)

// The largest plan that is read. Real ones stay under a tenth of each.
const (
	maxMiB   = 16
	maxLines = 400_000
	maxTasks = 20_000
)

var errTooLarge = errors.New("larger than a plan may be")

func tooLarge(path string, limit int, unit string) error {
	return fmt.Errorf("%s is %w, %d %s: split it, or move its finished tasks out", path, errTooLarge, limit, unit)
}

// A source is a file's text, with the way back to its bytes. CRLF stays in it.
type source struct {
	path string
	raw  []byte
	text string
	// breaks holds the offset of each line end, once a line number has been asked for.
	breaks []int
	// matter and body are the text's two parts, once they have been asked for.
	matter frontmatter.Fields
	body   string
}

// An edit replaces a span of a source's text.
type edit struct {
	start, end int
	text       string
}

func readSources(paths []string) ([]*source, error) {
	if len(paths) > maxTasks {
		return nil, tooLarge(filepath.Dir(paths[0]), maxTasks, "tasks")
	}
	sources, size := make([]*source, len(paths)), 0
	for i, path := range paths {
		s, err := readSource(path)
		if err != nil {
			return nil, err
		}
		if sources[i], size = s, size+len(s.raw); size > maxMiB<<20 {
			return nil, tooLarge(filepath.Dir(path), maxMiB, "MiB")
		}
	}
	return sources, nil
}

func readSource(path string) (*source, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxMiB<<20 {
		return nil, tooLarge(path, maxMiB, "MiB")
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s := newSource(path, raw)
	if strings.Count(s.text, "\n") > maxLines {
		return nil, tooLarge(path, maxLines, "lines")
	}
	return s, nil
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

// edited returns the file's bytes with only the edits' spans changed.
func (s *source) edited(edits ...edit) []byte {
	all := make([]charset.Edit, len(edits))
	for i, e := range edits {
		all[i] = charset.Edit{Start: e.start, End: e.end, Text: e.text}
	}
	return charset.Splice(s.raw, all...)
}

func (s *source) split() (matter frontmatter.Fields, body string) {
	if s.matter == nil {
		s.matter, s.body = frontmatter.Parse(s.text)
	}
	return s.matter, s.body
}

func (s *source) lineAt(offset int) int {
	if s.breaks == nil {
		s.breaks = []int{}
		end := 0
		for line := range strings.Lines(s.text) {
			if end += len(line); strings.HasSuffix(line, "\n") {
				s.breaks = append(s.breaks, end-1)
			}
		}
	}
	return 1 + sort.SearchInts(s.breaks, offset)
}

func (s *source) lineEnd() string {
	if strings.Contains(s.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
