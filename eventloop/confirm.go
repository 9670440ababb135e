package eventloop

// Completing says that the run would complete, and waits for a [Confirm].
// Only a session with [Session.Confirm] set is told.
type Completing struct{}

func (Completing) effect() {}

// Confirm lets the run complete. To refuse, step a [Stop]: the completion is
// then kept, and is judged again, gates and all, on resume.
type Confirm struct{}

// A confirmation is the state of the caller's [Confirm] of a completion.
type confirmation int

const (
	unasked confirmation = iota
	awaited
	given
)

func (Confirm) apply(l *Loop) error {
	// Guidance may have put the completion off meanwhile.
	if a := l.top.active; a != nil && a.confirmation == awaited {
		a.confirmation = given
	}
	return nil
}

// confirmed reports that the activation may complete the run, and asks once if not.
func (l *Loop) confirmed(a *activation) bool {
	if l.session.Confirm && a.confirmation == unasked {
		a.confirmation = awaited
		l.addEffect(Completing{})
	}
	return a.confirmation != awaited
}

// forgetVerdicts makes the gates run, and the caller confirm, once more. It is
// for events that are kept waiting while the tree may change.
func (o *output) forgetVerdicts() { o.passed, o.confirmation = false, unasked }
