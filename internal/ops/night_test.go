package ops

import (
	"strings"
	"testing"
	"time"
)

// FuzzUntil holds that only a text with a date can name the past, and that a refusal names the flag.
func FuzzUntil(f *testing.F) {
	for _, text := range []string{"8h", "-1h", "0", " 6 am", "22:00", "24:00", "2020-01-31 06:00", "2030-01-31T06:00:00+02:00"} {
		f.Add(text)
	}
	now := time.Date(2029, 12, 31, 22, 0, 0, 0, time.FixedZone("", 3600))
	f.Fuzz(func(t *testing.T, text string) {
		until, err := ParseUntil(text, now)
		if err != nil && !strings.HasPrefix(err.Error(), "--until takes") || err == nil && strings.Count(text, "-") < 2 && !until.After(now) {
			t.Fatalf("got %v: %v", until, err)
		}
	})
}
