package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// StatesLimit holds a row of the manual's table of limits to the code's numbers. It is for a package under internal.
func StatesLimit(t *testing.T, what, format string, numbers ...any) {
	t.Helper()
	const page = "docs/promises.md"
	dir := Must(os.Getwd())
	root := dir[:strings.LastIndex(dir, "/internal/")]
	row := "| " + what + " | " + fmt.Sprintf(format, numbers...) + " |"
	if !strings.Contains(strings.ReplaceAll(Read(t, filepath.Join(root, page)), ",000", "000"), row) {
		t.Errorf("%s has no row %s", page, row)
	}
}

// Growth measures some work at its usual size and at ten times that. The second
// should take about ten times the time and memory, or less.
func Growth(b *testing.B, usual int, prepare func(b *testing.B, size int) (work func())) {
	for _, size := range []int{usual, 10 * usual} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			work := prepare(b, size)
			b.ReportAllocs()
			for b.Loop() {
				work()
			}
		})
	}
}
