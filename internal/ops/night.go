package ops

import (
	"fmt"
	"strings"
	"time"
)

// A Night bounds a run that nobody watches.
type Night struct {
	// Until is the time from which no turn starts. A run keeps it until it has passed.
	Until time.Time `json:"until,omitzero"`
	// Reserve is the share of a subscription's window to leave unused, from 0 to 1.
	Reserve *float64 `json:"reserve,omitempty"`
}

// ParseUntil reads [Night.Until]. It takes a time of day to mean its next occurrence.
func ParseUntil(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if span, err := time.ParseDuration(text); err == nil && span > 0 {
		return now.Add(span).UTC(), nil
	}
	for _, layout := range []string{"15:04", time.TimeOnly, time.Kitchen, "3PM"} {
		if t, err := time.Parse(layout, strings.ToUpper(strings.ReplaceAll(text, " ", ""))); err == nil {
			next := time.Date(now.Year(), now.Month(), now.Day(), t.Hour(), t.Minute(), t.Second(), 0, now.Location())
			if !next.After(now) {
				next = next.AddDate(0, 0, 1)
			}
			return next.UTC(), nil
		}
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("--until takes a time such as 06:00 or \"2030-01-31 06:00\", or a span such as 8h, not %q", text)
}
