package stream

import (
	"slices"
	"strconv"
	"time"
)

// A Class is a kind of failure, by what can be done about it.
type Class string

// The classes of Failure.
const (
	UsageLimit      Class = "usage_limit" // wait, until ResetAt if it is known
	Overload        Class = "overload"    // 429 and 5xx: back off
	Network         Class = "network"     // back off
	Login           Class = "login"       // or billing: it needs a person
	ContextOverflow Class = "context_overflow"
	Permission      Class = "permission"
	Setup           Class = "setup" // no such program, flag or model: retrying cannot help
	Crash           Class = "crash" // any other failure
	WallTimeout     Class = "timeout"
	IdleTimeout     Class = "idle_timeout"
	Interrupted     Class = "interrupted"
)

// Passing reports whether the trouble is the provider's, and ends by waiting.
func (c Class) Passing() bool { return c == UsageLimit || c == Overload || c == Network }

// A Failure says why a turn does not stand.
type Failure struct {
	Class Class `json:"class"`
	// Message is in the CLI's own words where it had any, and safe to print.
	Message string `json:"message"`
	// ResetAt is when the provider said to come back; zero if it did not.
	ResetAt time.Time `json:"reset_at,omitzero"`
	// Lasts is the longest that a quota of this kind stays spent; zero if that is not known.
	Lasts time.Duration `json:"lasts,omitempty"`
}

var statusInText = anyCase(`(?:^|status(?: code)?:? |HTTP |API Error: )([45]\d\d)\b`)

// diagnose classifies an error from its HTTP status, if there is one, and its
// text. A 400 or a 429 has several meanings, which only the text tells apart.
func diagnose(status int64, message string) *Failure {
	if found := statusInText().FindStringSubmatch(message); status == 0 && found != nil {
		status, _ = strconv.ParseInt(found[1], 10, 64)
	}
	wording, _ := firstMatch(providerWordings, message)
	class := wording.Class
	switch {
	case status == 401, status == 402, status == 403 && class != UsageLimit && class != Overload:
		class = Login
	case status == 404:
		class = Setup
	case status == 408:
		class = Network
	case status == 413:
		class = ContextOverflow
	case status >= 500, status == 429 && class != UsageLimit && class != Login:
		class = Overload
	}
	return &Failure{Class: class, Message: message, Lasts: wording.Lasts}
}

// overruled returns the failure as the user's wordings or the CLI's own have
// it, if any matches the text.
func (t *turn) overruled(failure Failure, text string) *Failure {
	if wording, ok := firstMatch(slices.Concat(t.rules.Wordings, wordingsOf(t.format)), text); ok {
		failure.Class, failure.Lasts = wording.Class, wording.Lasts
	}
	return &failure
}
