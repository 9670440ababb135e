package eventloop

// Completing says that the run would complete, and waits for a [Confirm].
// Only a session with [Session.Confirm] set is told.
type Completing struct{}

func (Completing) effect() {}

// Confirm lets the run complete. To refuse, step a [Stop]: the completion is
// then kept, and is judged again, gates and all, on resume.
type Confirm struct{}

// A consent is how far a completion has come with the caller.
type consent int

const (
	unasked consent = iota
	awaited
	given
)

func (Confirm) apply(l *Loop) error {
	// Guidance may have put the completion off meanwhile.
	if a := l.top.active; a != nil && a.consent == awaited {
		a.consent = given
	}
	return nil
}

// confirmed reports that the activation may complete the run, and asks once if not.
func (l *Loop) confirmed(a *activation) bool {
	if l.session.Confirm && a.consent == unasked {
		a.consent = awaited
		l.tell(Completing{})
	}
	return a.consent != awaited
}

// unjudge forgets the verdicts on events whose tree may change before they are accepted.
func (o *output) unjudge() { o.passed, o.consent = false, unasked }
