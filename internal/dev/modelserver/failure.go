package modelserver

import (
	"net/http"
	"strconv"
	"time"
)

// Failure is a kind of provider error.
type Failure string

// The failures that every dialect can express.
const (
	Unauthorized   Failure = "unauthorized"
	RateLimited    Failure = "rate limited" // for a second
	UsageLimit     Failure = "usage limit"  // for usageResetsIn
	ServerError    Failure = "server error"
	Overloaded     Failure = "overloaded"
	ContextTooLong Failure = "context too long"
)

// usageResetsIn is how far ahead a UsageLimit says that it ends.
const usageResetsIn = 2 * time.Hour

// wireError is a provider's form of a failure. CLIs match on the wording.
type wireError struct {
	status        int
	code, message string
}

// retrySeconds is the wait that a failure states, or "".
func (f Failure) retrySeconds() string {
	switch f {
	case RateLimited:
		return "1"
	case UsageLimit:
		return strconv.Itoa(int(usageResetsIn.Seconds()))
	}
	return ""
}

func (f Failure) setRetryAfter(w http.ResponseWriter) {
	if seconds := f.retrySeconds(); seconds != "" {
		w.Header().Set("Retry-After", seconds)
	}
}

func usageReset() int64 { return time.Now().Add(usageResetsIn).Unix() }
