package stream

import (
	"regexp"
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
}

// wordings are tried in order. They only ever see a CLI's own error text.
var wordings = []struct {
	class   Class
	pattern func() *regexp.Regexp
}{
	{Login, anyCase(`credit balance|insufficient[_ ](quota|credits|balance|funds)|plan and billing|payment required`)},
	{UsageLimit, anyCase(`usage[_ ]limit|hit your [\w -]*limit|(daily|weekly|monthly|hour) (quota|limit)|exhausted your|your account.s rate limit`)},
	{ContextOverflow, anyCase(`context[_ ](window|length)|prompt is too long|input token count|exceeds the maximum length`)},
	{Login, anyCase(`not logged in|\brun /login|use /login|unauthori[sz]ed|unauthenticated|auth(entication)? (failed|required)|(invalid|set an) auth method|invalid authentication|(invalid|incorrect|missing|no) (x-)?api[ _-]key|api[ _]key (is missing|not valid|environment variable)`)},
	{Overload, anyCase(`rate[_ ]limit|too many requests|overloaded|high demand|at capacity|quota exceeded|resource.exhausted|internal (server )?error|service unavailable|bad gateway|empty response`)},
	{Network, anyCase(`connection (error|failed|refused|reset|closed)|(cannot|could not|unable to) connect|fetch failed|\bE(CONN[A-Z]+|NOTFOUND|TIMEDOUT|AI_AGAIN)\b|stream disconnected|socket hang up|request timed out|API Error: terminated`)},
	{Setup, anyCase(`model.* (not found|does not exist|not supported)|(unknown|unexpected|unrecognized) (option|argument|flag)|requires --|root/sudo|trusted directory|not supported in this mode`)},
}

var statusInText = anyCase(`(?:^|status:? |HTTP |API Error: )([45]\d\d)\b`)

// diagnose classifies an error from its HTTP status, if there is one, and its
// text. A 400 or a 429 has several meanings, which only the text tells apart.
func diagnose(status int64, message string) *Failure {
	if found := statusInText().FindStringSubmatch(message); status == 0 && found != nil {
		status, _ = strconv.ParseInt(found[1], 10, 64)
	}
	class := classOfWords(message)
	switch {
	case status == 401, status == 402, status == 403 && class != UsageLimit:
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
	return &Failure{Class: class, Message: message}
}

func classOfWords(message string) Class {
	message = message[:min(len(message), maxMessage)]
	for _, wording := range wordings {
		if wording.pattern().MatchString(message) {
			return wording.class
		}
	}
	return Crash
}
