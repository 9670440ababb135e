package job

import (
	"os"

	"github.com/ralph/ralph/internal/sys/files"
)

// GateVar names the file that holds a gate's Context. It is not ContextVar, so
// that helpers and test suites behave in a gate as they do by hand.
const GateVar = "RALPH_GATE"

// A Gate is the file through which a gate learns of the run, and answers it.
type Gate string

// GateFromEnv returns "" outside a gate.
func GateFromEnv() Gate { return Gate(os.Getenv(GateVar)) }

// Open writes the context for a gate that is about to run.
func (g Gate) Open(run Context) error {
	// A rewound run uses its jobs' numbers again.
	os.Remove(g.outcomeFile())
	return files.WriteJSON(string(g), run)
}

// Context returns what Open wrote.
func (g Gate) Context() (*Context, error) { return readContext(GateVar, string(g)) }

// File tells the run more than the gate's exit status can.
func (g Gate) File(outcome Outcome) error { return files.WriteJSON(g.outcomeFile(), outcome) }

// Outcome returns what the gate filed, or nil.
func (g Gate) Outcome() *Outcome {
	var outcome Outcome
	if files.ReadJSON(g.outcomeFile(), &outcome) != nil {
		return nil
	}
	return &outcome
}

func (g Gate) outcomeFile() string { return string(g) + ".outcome" }
