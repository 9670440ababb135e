package session

import (
	"os"
	"runtime/debug"
)

// collectLessOften halves the work of the garbage collector, unless the user has
// tuned it. A run keeps only a few megabytes, and all that its agents print passes
// through them, so at Go's default a fifth of a loud turn goes on collecting.
func collectLessOften() {
	const percent = 200
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
