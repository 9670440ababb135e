package cmdline

import (
	"testing"
	"time"
	_ "time/tzdata" // a fresh machine may have no zones

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
)

func TestUntil(t *testing.T) {
	// The clocks go back in this night.
	now := time.Date(2030, 10, 26, 22, 0, 0, 0, testkit.Must(time.LoadLocation("Europe/Paris")))
	for text, want := range map[string]string{
		"06:00":                "2030-10-27 06:00:00",
		"6:00":                 "2030-10-27 06:00:00",
		"6 am":                 "2030-10-27 06:00:00",
		"11:30pm":              "2030-10-26 23:30:00",
		"22:00":                "2030-10-27 22:00:00",
		"22:00:05":             "2030-10-26 22:00:05",
		"8h":                   "2030-10-27 05:00:00",
		"2030-11-01 07:15":     "2030-11-01 07:15:00",
		"2030-11-01T07:15:00Z": "2030-11-01 08:15:00",
		"6":                    "",
		"25:00":                "",
		"-1h":                  "",
		"":                     "",
	} {
		var got string
		if until, err := ops.ParseUntil(text, now); err == nil {
			got = until.In(now.Location()).Format(time.DateTime)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestShare(t *testing.T) {
	const refused = -1
	for text, want := range map[string]float64{
		"30%": 0.3, "30": 0.3, "30 %": 0.3, "0": 0, "0.5%": 0.005,
		"0.3": refused, "100%": refused, "-5%": refused, "NaN": refused, "": refused,
	} {
		got := float64(refused)
		if share, err := parseShare(text); err == nil {
			got = *share
		}
		if got != want {
			t.Errorf("%q: got %g, want %g", text, got, want)
		}
	}
}
