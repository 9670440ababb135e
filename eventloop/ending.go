package eventloop

// An Ending says why a run, or one of its scopes, is over.
type Ending struct {
	Reason Reason `json:"reason"`
	Detail string `json:"detail,omitempty"`
	// Hat is the one at fault, if any is.
	Hat string `json:"hat,omitempty"`
	// Spent names a hat whose budget led to the ending, so that a grant may cure it.
	Spent string `json:"spent,omitempty"`
}

// A Reason is a kind of ending.
type Reason string

// The reasons.
const (
	Completed Reason = "completed"
	Cancelled Reason = "cancelled"

	Failed      Reason = "failed"
	OutOfTries  Reason = "consecutive_failures"
	DeadEnd     Reason = "dead_end"
	Stalled     Reason = "stalled"
	BackendDown Reason = "backend_unavailable"
	Stopped     Reason = "stopped"
	Crashed     Reason = "crashed"

	MaxIterations  Reason = "max_iterations"
	MaxRuntime     Reason = "max_runtime"
	MaxCost        Reason = "max_cost"
	MaxActivations Reason = "max_activations"
	Stepped        Reason = "step"
	Deadline       Reason = "until"
	Reserved       Reason = "reserve"

	Waiting     Reason = "waiting"
	Interrupted Reason = "interrupted"
)

// Final reports that a run that ended so cannot be resumed, only reopened.
func (r Reason) Final() bool { return r == Completed || r == Cancelled }

// ExitCode returns the status that ralph exits with.
func (r Reason) ExitCode() int {
	switch r {
	case Completed, Cancelled:
		return 0
	case MaxIterations, MaxRuntime, MaxCost, MaxActivations, Stepped, Deadline, Reserved:
		return 2
	case Waiting:
		return 4
	case Interrupted:
		return 130
	}
	return 1
}
