package stream

import "github.com/ralph/ralph/internal/text/plain"

// forgeError opens the error that forge prints last, before it exits 0.
var forgeError = anyCase(`(?m)^● \[\d\d:\d\d:\d\d\] ERROR: `)

// forgeFailure finds that error, under whatever name forge was run.
func (t *turn) forgeFailure(stderr string) *Failure {
	parts := forgeError().Split(plain.Text(stderr), -1)
	if len(parts) < 2 {
		return nil
	}
	message := parts[len(parts)-1]
	return t.overruled(*diagnose(0, message), message)
}
