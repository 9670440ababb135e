package forge

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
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

// classify takes a client library's error. Only a forge's own answer is a refusal:
// a broken connection, or a proxy's page in place of JSON, says nothing.
func classify(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the address of a log is a secret
	}
	_, refused := errors.AsType[*RefusedError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if err == nil || refused || untrusted || IsUnavailable(err) || errors.Is(err, context.Canceled) {
		return err
	}
	return &UnavailableError{Cause: err}
}
