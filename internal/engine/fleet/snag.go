package fleet

import "fmt"

// A Snag is what holds a trip up, as far as Temporal knows. The cause is in a worker's log, since it may be secret.
type Snag struct {
	// Kind is "" if nothing does.
	Kind SnagKind
	// Attempt is the one that is running, or due. Host is the machine to look at, if that is known.
	Attempt int
	Host    string
}

// A SnagKind sums a Snag up.
type SnagKind string

// The kinds.
const (
	Broken     SnagKind = "broken"
	Silent     SnagKind = "silent"
	CutOff     SnagKind = "cut_off"
	Terminated SnagKind = "terminated"
)

// Reason words it for a person.
func (s Snag) Reason() string {
	switch s.Kind {
	case Broken:
		return fmt.Sprintf("it is being retried (attempt %d): the log of ralph-worker on %s says why it could not go on", s.Attempt, s.Host)
	case Silent:
		return fmt.Sprintf("it is being retried (attempt %d): its last worker fell silent; see the workers' logs", s.Attempt)
	case CutOff:
		return fmt.Sprintf("its push to the state remote is being retried: the log of ralph-worker on %s says why", s.Host)
	case Terminated:
		return "its workflow was terminated in Temporal"
	}
	return ""
}
