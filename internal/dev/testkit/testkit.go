// Package testkit holds the few helpers that the tests of many packages need.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// Check ends a test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must unwraps a result that only a broken test would lack.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Read returns a file's text.
func Read(t testing.TB, path string) string {
	t.Helper()
	raw, err := os.ReadFile(path)
	Check(t, err)
	return string(raw)
}

// Write makes a file and its folder.
func Write(t testing.TB, path, text string, mode os.FileMode) {
	t.Helper()
	Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	// A child that another test forks meanwhile would hold the file open, and as a program it would be "busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	Check(t, os.WriteFile(path, []byte(text), mode))
}

// large are the programs that take seconds to start, or to do anything.
var large = strings.Fields("cargo chromium gitea gradle jest mvn npm pnpm poetry vitest yarn")

// Need finds a program. Without it the test is skipped, or fails if [All] must
// run. A test that needs a large program is [Costly].
func Need(t testing.TB, program string) string {
	t.Helper()
	if slices.Contains(large, program) {
		Costly(t)
	}
	path, err := exec.LookPath(program)
	needed(t, err)
	return path
}

// NeedFile is [Need] for a library.
func NeedFile(t testing.TB, path string) {
	t.Helper()
	_, err := os.Stat(path)
	needed(t, err)
}

func needed(t testing.TB, lack error) {
	t.Helper()
	if lack != nil && !All() {
		t.Skip(lack)
	}
	Check(t, lack)
}

// Shared returns the folder of real-world samples, or skips the test.
func Shared(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("RALPH_TEST_SHARED")
	if dir == "" {
		t.Skip("RALPH_TEST_SHARED is not set")
	}
	return dir
}
