package testkit

import (
	"hash/crc32"
	"os"
	"testing"
)

// All reports whether every test must run, as in CI. Otherwise the costly ones
// are left out, so that `make test` stays quick.
func All() bool { return os.Getenv("RALPH_TEST_ALL") != "" }

// Costly skips a test unless [All] must run. It is for one that starts a large
// outside program, or repeats at length what a cheaper test covers.
func Costly(t testing.TB) {
	t.Helper()
	if !All() {
		t.Skip("costly: RALPH_TEST_ALL=1 runs it")
	}
}

// Sample is [Costly] for all but about one in n rows of a table. A row's name
// alone decides, so the sample is the same on every run.
func Sample(t testing.TB, n uint32) {
	t.Helper()
	if crc32.ChecksumIEEE([]byte(t.Name()))%n != 0 {
		Costly(t)
	}
}
