package journal

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ralph/ralph/eventloop"
)

// fixture is a journal of format 1, as a release wrote it. It must replay for
// ever, to the same state: never regenerate it.
const fixture = "testdata/format-1.jsonl"

func write(t testing.TB, content []byte) string {
	path := filepath.Join(t.TempDir(), "journal.jsonl")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t testing.TB, path string) []byte {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func replay(path string) (*Player, int64, error) {
	var p Player
	length, err := p.Replay(path, func(Step) {})
	return &p, length, err
}

func TestFormat1Replays(t *testing.T) {
	var p Player
	var topics []string
	_, err := p.Replay(fixture, func(step Step) {
		for _, effect := range step.Effects {
			if e, ok := effect.(eventloop.Published); ok {
				topics = append(topics, e.Topic)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Join(topics, "\n")+"\n", string(read(t, "testdata/format-1.topics")); got != want {
		t.Errorf("the topics are:\n%s", got)
	}
	if s := p.Loop.Status(); s.Ending == nil || s.Ending.Reason != eventloop.Completed || s.Iterations != 6 || s.CostUSD != 2.5 {
		t.Errorf("the status is %+v", s)
	}
}

func TestATornRecordIsDroppedAndWrittenOver(t *testing.T) {
	whole := read(t, fixture)
	last := bytes.LastIndexByte(whole[:len(whole)-1], '\n') + 1
	record, err := Parse(whole[last:])
	if err != nil {
		t.Fatal(err)
	}
	for name, tail := range map[string]string{"cut": string(whole[last : last+20]), "no newline": string(whole[last : len(whole)-1]), "zeros": "\x00\x00\n"} {
		path := write(t, append(whole[:last:last], tail...))
		_, length, err := replay(path)
		if err != nil || length != int64(last) {
			t.Fatalf("%s: length %d, %v", name, length, err)
		}
		w, torn, err := Append(path, length)
		if err != nil || !torn {
			t.Fatalf("%s: torn %v, %v", name, torn, err)
		}
		if err := errors.Join(w.Write(record), w.Close()); err != nil {
			t.Fatal(err)
		}
		if p, _, err := replay(path); err != nil || p.Seq != record.Seq {
			t.Errorf("%s: after writing on, %d records and %v", name, p.Seq, err)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	lines := bytes.SplitAfter(read(t, fixture), []byte("\n"))
	future, _ := Record{Format: Format + 1, Seq: 1}.Line()
	for want, content := range map[string][][]byte{
		"damaged at line 2: its checksum":    {lines[0], bytes.Replace(lines[1], []byte("1"), []byte("2"), 1), lines[2]},
		"damaged at line 2: it holds record": {lines[0], lines[2], lines[3]},
		"damaged at line 3: it holds record": {lines[0], lines[1], lines[1]},
		"upgrade ralph":                      {future},
	} {
		if _, _, err := replay(write(t, bytes.Join(content, nil))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAReaderFollowsAWriter(t *testing.T) {
	first, _, _ := bytes.Cut(read(t, fixture), []byte("\n"))
	path := write(t, first[:10])
	r, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if _, err := r.Next(); !errors.Is(err, io.EOF) {
		t.Fatalf("half a record gave %v", err)
	}
	if err := os.WriteFile(path, append(first, '\n'), 0o600); err != nil {
		t.Fatal(err)
	}
	if record, err := r.Next(); err != nil || record.Started == nil {
		t.Errorf("the whole record gave %+v, %v", record, err)
	}
}

// FuzzReplay puts one line in place of the fixture's. It tries the line with a
// good checksum too, or nothing would get past that and reach the core.
func FuzzReplay(f *testing.F) {
	lines := bytes.SplitAfter(read(f, fixture), []byte("\n"))
	for i, line := range lines[:len(lines)-1] {
		f.Add(uint8(i), line[:len(line)-sumLength], true)
	}
	f.Add(uint8(1), []byte("{"), false)
	f.Fuzz(func(t *testing.T, at uint8, line []byte, sealed bool) {
		if sealed {
			line = seal(bytes.Clone(line))
		}
		i := int(at) % (len(lines) - 1)
		content := bytes.Join([][]byte{bytes.Join(lines[:i], nil), line, bytes.Join(lines[i+1:], nil)}, nil)
		p, length, _ := replay(write(t, content))
		if p.Seq < i || length > int64(len(content)) {
			t.Errorf("%d records and %d bytes were read, though %d were sound", p.Seq, length, i)
		}
	})
}
