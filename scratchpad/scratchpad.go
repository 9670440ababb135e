// Package scratchpad holds what hats hand each other: the scratchpad, lasting
// memories and runtime tasks, in the file formats of ralph-orchestrator.
//
// Any number of processes may change one file at once. A change rewrites only
// what it is about: text that a person typed, fields that this package does not
// know and lines that it cannot read all stay. A missing file is an empty one.
package scratchpad

import (
	"errors"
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
	raw, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	text = files.Decode(raw)
	start := max(0, len(text)-tailBytes)
	for start > 0 && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:], start > 0, err
}
