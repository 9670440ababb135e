package forge

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

var (
	// ErrNotFound is also what a forge says of a thing that the token may not see.
	ErrNotFound = errors.New("not found")
	// ErrEdited says that an issue's text is not known to be the one that was labelled.
	ErrEdited = errors.New("it may have been edited since it was labelled; read it, then take the label off and put it on again")
)

// An UnavailableError says that the forge is down, out of reach or rate-limited.
// It is no verdict: ask again later.
type UnavailableError struct {
	// Until is when the forge said to come back, or zero.
	Until time.Time
	Cause error
}

func (e *UnavailableError) Error() string {
	if e.Until.IsZero() {
		return fmt.Sprintf("the forge is unavailable: %v", e.Cause)
	}
	return fmt.Sprintf("the forge is unavailable until %s: %v", e.Until.Local().Format(time.TimeOnly), e.Cause)
}

func (e *UnavailableError) Unwrap() error { return e.Cause }

// A RefusedError is a forge's answer, which asking again will not change.
type RefusedError struct {
	Status  int
	Message string
}

func (e *RefusedError) Error() string {
	return fmt.Sprintf("the forge refused with status %d: %s", e.Status, e.Message)
}

// Is makes a 404 or a 410 [ErrNotFound].
func (e *RefusedError) Is(target error) bool {
	return target == ErrNotFound && (e.Status == http.StatusNotFound || e.Status == http.StatusGone)
}

// IsUnavailable reports that err is an [UnavailableError].
func IsUnavailable(err error) bool {
	_, is := errors.AsType[*UnavailableError](err)
	return is
}

func refusedWith(err error, status int) bool {
	refusal, ok := errors.AsType[*RefusedError](err)
	return ok && refusal.Status == status
}
