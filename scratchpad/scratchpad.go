// Package scratchpad holds what hats hand each other: the scratchpad, lasting
// memories and runtime tasks, in the file formats of ralph-orchestrator.
//
// Any number of processes may change one file at once. A change rewrites only
// what it is about: text that a person typed, fields that this package does not
// know and lines that it cannot read all stay. A missing file is an empty one.
package scratchpad

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"github.com/ralph/ralph/internal/sys/files"
)

// Where the files are, below a project's root.
const (
	MemoriesPath = ".ralph/agent/memories.md"
	TasksPath    = ".ralph/agent/tasks.jsonl"
)

const tailBytes = 16000

// Tail returns the last 16000 bytes of a scratchpad, from a character
// boundary, and whether anything came before them.
func Tail(path string) (text string, cut bool, err error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	if err != nil {
		return "", false, err
	}
	defer f.Close()
	raw, cut, err := readTail(f)
	return files.Decode(raw), cut, err
}

func readTail(f *os.File) (raw []byte, cut bool, err error) {
	info, err := f.Stat()
	if err != nil {
		return nil, false, err
	}
	start := max(0, info.Size()-tailBytes)
	raw, err = io.ReadAll(io.NewSectionReader(f, start, tailBytes))
	if err != nil || start == 0 {
		return raw, false, err
	}
	mark := make([]byte, 2)
	if _, err := f.ReadAt(mark, 0); err == nil && isUTF16(mark) {
		return append(mark, raw...), true, nil
	}
	for i := 1; i < utf8.UTFMax && len(raw) > 0 && !utf8.RuneStart(raw[0]); i++ {
		raw = raw[1:]
	}
	return raw, true, nil
}
