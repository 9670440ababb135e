// Package duration reads a length of time, as every flag and key takes it.
package duration

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Forms says what [Seconds] takes, to follow "must be" or "give".
const Forms = "a number of seconds, or a time such as 90s, 20m or 1h30m"

// Pattern matches the forms that have units, for a JSON Schema.
const Pattern = `^([0-9.]+(h|m|s|ms))+$`

// Seconds reads a bare number as seconds, and anything else by its units.
func Seconds(text string) (seconds float64, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if seconds, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64); err == nil {
		return seconds, !math.IsNaN(seconds)
	}
	d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	return d.Seconds(), err == nil
}
