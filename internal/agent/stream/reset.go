package stream

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/text/lazy"
)

func anyCase(pattern string) func() *regexp.Regexp { return lazy.Compile("(?i)" + pattern) }

var (
	resetDelay = anyCase(`(?:retry|try again|resets?) (?:in|after) ((?:[\d.]+ ?[a-z]+[ ,]*)+)`)
	delayPart  = anyCase(`([\d.]+) ?(ms|d|h|m|s)`)
	resetClock = anyCase(`(?:try again at|resets?(?: at)?) (?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,? (?:(\d{4}),? )?(?:at )?)?(\d\d?)(?::(\d\d))? ?([ap]m)(?: \(([\w/+-]+)\))?`)
)

var delayUnits = map[string]time.Duration{
	"ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour, "d": day,
}

// resetTime finds the time to come back in an error's text, or returns zero.
func resetTime(message string, now time.Time) time.Time {
	if found := resetClock().FindStringSubmatch(message); found != nil {
		return clockTime(found, now)
	}
	if found := resetDelay().FindStringSubmatch(message); found != nil {
		if delay := parseDelay(found[1]); delay > 0 {
			return now.Add(delay)
		}
	}
	return time.Time{}
}

func parseDelay(text string) (delay time.Duration) {
	for _, part := range delayPart().FindAllStringSubmatch(text, -1) {
		count, _ := strconv.ParseFloat(part[1], 64)
		delay += time.Duration(count * float64(delayUnits[strings.ToLower(part[2])]))
	}
	return delay
}

// clockTime reads a match of resetClock. With no zone named, the CLI meant
// this machine's.
func clockTime(found []string, now time.Time) time.Time {
	month, date, year, hour, minute, half, zone := found[1], found[2], found[3], found[4], found[5], found[6], found[7]
	if zone != "" {
		location, err := time.LoadLocation(zone)
		if err != nil {
			return time.Time{}
		}
		now = now.In(location)
	}
	y, m, d := now.Date()
	if named, err := time.Parse("Jan", month); err == nil {
		m, d = named.Month(), number(date)
	}
	if year != "" {
		y = number(year)
	}
	h := number(hour) % 12
	if strings.EqualFold(half, "pm") {
		h += 12
	}
	// The seconds were cut off, so only the end of that minute is safe.
	at := time.Date(y, m, d, h, number(minute)+1, 0, 0, now.Location())
	switch justPassed := now.Sub(at) < time.Hour; {
	case justPassed || year != "":
		return at
	case month == "":
		return at.AddDate(0, 0, 1)
	case m < now.Month():
		return at.AddDate(1, 0, 0)
	}
	return at
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
