package proc

import (
	"crypto/rand"
	"os"
	"slices"
	"strings"
)

// lineageVar lists the marks of the children that a process descends from,
// outermost first. It is a list because an agent may itself run ralph.
const lineageVar = "RALPH_LINEAGE"

func newMark() string { return rand.Text() }

// lineageWith returns this program's own lineage, extended by mark.
func lineageWith(mark string) string {
	return strings.TrimPrefix(os.Getenv(lineageVar)+":"+mark, ":")
}

func hasMark(lineage, mark string) bool {
	return slices.Contains(strings.Split(lineage, ":"), mark)
}

// lineageOf is empty for a process that cleared its environment or hides it.
func lineageOf(pid int) string {
	return Getenv(strings.Split(string(environOf(pid)), "\x00"), lineageVar)
}
