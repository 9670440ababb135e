package cmdline

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
)

// UntilFlag is `--until`.
func UntilFlag() cli.Flag {
	return &cli.StringFlag{Name: "until", Usage: "start no turn after `TIME`, such as 06:00 or 8h"}
}

// ReserveFlag is `--reserve`.
func ReserveFlag() cli.Flag {
	return &cli.StringFlag{Name: "reserve", Usage: "start no turn once less than `SHARE` of the subscription's window is left, such as 30%"}
}

// Night reads those two flags.
func Night(c *cli.Context) (night ops.Night, err error) {
	if c.IsSet("until") {
		if night.Until, err = parseUntil(c.String("until"), time.Now()); err != nil {
			return night, err
		}
	}
	if c.IsSet("reserve") {
		night.Reserve, err = parseShare(c.String("reserve"))
	}
	return night, err
}

// parseUntil takes a time of day to mean its next occurrence.
func parseUntil(text string, now time.Time) (time.Time, error) {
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

// parseShare refuses a bare fraction, which could be meant as a hundred times more.
func parseShare(text string) (*float64, error) {
	number, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if inRange := n >= 0 && n < 100; err != nil || !inRange || !percent && n > 0 && n < 1 {
		return nil, fmt.Errorf("--reserve takes a percentage below 100, such as 30%%, not %q", text)
	}
	return new(n / 100), nil
}
