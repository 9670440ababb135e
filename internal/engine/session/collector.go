package session

import (
	"os"
	"runtime/debug"
)

// collectLessOften trades some memory for half of the garbage collector's work,
// unless the user has tuned it. All that agents print passes through a small
// heap, so at Go's default a fifth of a loud turn goes on collecting.
func collectLessOften() {
	const percent = 200
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
