package mcp

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// taking is work that has two pages after a while.
func taking(d time.Duration) func(context.Context) ([]page, error) {
	return func(ctx context.Context) ([]page, error) {
		select {
		case <-time.After(d):
			return []page{{"n": 0}, {"n": 1}}, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func next(p page) string { return p[nextCursorName].(string) }

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", err, want)
	}
}

func errOf(_ page, err error) error { return err }

// withCalls runs a test by a clock of its own.
func withCalls(t *testing.T, test func(*testing.T, *calls)) {
	synctest.Test(t, func(t *testing.T) {
		cs := newCalls(t.Context())
		defer cs.close()
		test(t, cs)
	})
}

func TestSlowWorkIsAnsweredWithinAMinute(t *testing.T) {
	withCalls(t, func(t *testing.T, cs *calls) {
		request, answered := context.WithCancel(t.Context())
		began := time.Now()
		p := must(cs.begin(request, "prove", taking(2*time.Minute)))
		if answered(); p[unfinishedName] != true || time.Since(began) >= time.Minute {
			t.Fatalf("got %v after %v", p, time.Since(began))
		}
		for p[unfinishedName] == true {
			p = must(cs.resume(t.Context(), "prove", next(p)))
		}
		for range 2 {
			if last := must(cs.resume(t.Context(), "prove", next(p))); p["n"] != 0 || last["n"] != 1 || last[nextCursorName] != nil {
				t.Errorf("the pages are %v and %v", p, last)
			}
		}
		wantError(t, errOf(cs.resume(t.Context(), "run_logs", next(p))), "is for prove")
		for _, cursor := range []string{"none", next(p) + "0", strings.Replace(next(p), ".", ".-", 1)} {
			wantError(t, errOf(cs.resume(t.Context(), "prove", cursor)), "without one")
		}
	})
}

func TestACancelledRequestEndsItsWork(t *testing.T) {
	withCalls(t, func(t *testing.T, cs *calls) {
		cursor := next(must(cs.begin(t.Context(), "prove", taking(time.Hour))))
		request, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, _ = cs.resume(request, "prove", cursor)
		if _, err := cs.resume(t.Context(), "prove", cursor); !errors.Is(err, context.Canceled) {
			t.Errorf("the work ended with %v", err)
		}
	})
}

func TestCallsAreBounded(t *testing.T) {
	withCalls(t, func(t *testing.T, cs *calls) {
		slow, old := must(cs.begin(t.Context(), "prove", taking(time.Hour))), must(cs.begin(t.Context(), "logs", taking(0)))
		for range 2 * maxKept {
			must(cs.begin(t.Context(), "status", func(context.Context) ([]page, error) { return []page{{}}, nil }))
		}
		must(cs.resume(t.Context(), "logs", next(old))) // short replies take no room
		for range maxKept + 1 {
			must(cs.begin(t.Context(), "logs", taking(0)))
		}
		wantError(t, errOf(cs.resume(t.Context(), "logs", next(old))), "too old")
		must(cs.resume(t.Context(), "prove", next(slow)))
		for range maxWorking - 1 {
			must(cs.begin(t.Context(), "prove", taking(time.Hour)))
		}
		wantError(t, errOf(cs.begin(t.Context(), "prove", taking(0))), "at work already")
		must(cs.begin(t.Context(), "run_stop", taking(0)))
	})
}
