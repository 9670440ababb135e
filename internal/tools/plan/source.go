package plan

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ralph/ralph/internal/sys/files"
)

const maxPlanBytes = 16 << 20

// A source is a file's text, with the way back to its bytes. CRLF stays in it.
type source struct {
	path string
	raw  []byte
	text string
	// encode gives the bytes of a piece of text, after any byte order mark.
	encode   func(string) []byte
	markSize int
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
	s := &source{path: path, raw: raw, text: string(raw), encode: asUTF8}
	switch {
	case bytes.HasPrefix(raw, []byte("\ufeff")):
		s.text, s.markSize = s.text[3:], 3
	case bytes.HasPrefix(raw, []byte("\xff\xfe")), bytes.HasPrefix(raw, []byte("\xfe\xff")):
		s.encode, s.markSize = utf16Encoder(raw[0] == 0xfe), 2
		s.text, err = files.Encoding(raw).NewDecoder().String(s.text)
	case !utf8.Valid(raw):
		s.encode = oneByteEach
		s.text, err = files.Encoding(raw).NewDecoder().String(s.text)
	}
	if !strings.Contains(s.text, "\n") {
		s.text = strings.ReplaceAll(s.text, "\r", "\n")
	}
	return s, err
}

func asUTF8(text string) []byte { return []byte(text) }

func utf16Encoder(bigEndian bool) func(string) []byte {
	return func(text string) (raw []byte) {
		for _, unit := range utf16.Encode([]rune(text)) {
			if bigEndian {
				unit = unit<<8 | unit>>8
			}
			raw = append(raw, byte(unit), byte(unit>>8))
		}
		return raw
	}
}

// oneByteEach has the right length for any Windows-1252 text, and the right
// bytes for the ASCII that an edit inserts.
func oneByteEach(text string) (raw []byte) {
	for _, r := range text {
		raw = append(raw, byte(r))
	}
	return raw
}

// edited returns the file's bytes with only the edit's span changed.
func (s *source) edited(e edit) []byte {
	offset := func(at int) int { return s.markSize + len(s.encode(s.text[:at])) }
	return slices.Concat(s.raw[:offset(e.start)], s.encode(e.text), s.raw[offset(e.end):])
}

func (s *source) lineAt(offset int) int {
	return 1 + strings.Count(s.text[:min(offset, len(s.text))], "\n")
}

func (s *source) lineEnd() string {
	if strings.Contains(s.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
