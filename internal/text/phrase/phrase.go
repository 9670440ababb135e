// Package phrase words numbers, lists and lengths of time for a person to read,
// and suggests the valid name nearest to a misspelt one.
package phrase

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Count gives a number with a noun whose plural ends in s, as in "2 files".
func Count(n int, noun string) string { return Irregular(n, noun, noun+"s") }

// Irregular is [Count] for any other noun.
func Irregular(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Few keeps the first items of a list, and ends it with how many it left out.
func Few(list []string, most int) []string {
	if len(list) <= most {
		return list
	}
	return append(slices.Clone(list[:most]), fmt.Sprintf("and %d more", len(list)-most))
}

// Paths lists as many paths as suit a message, and counts the rest.
func Paths(paths []string) string {
	const most = 20
	if len(paths) <= most {
		return strings.Join(paths, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
}

// Duration rounds a length of time for a person.
func Duration(d time.Duration) string {
	if d < 10*time.Second {
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// Moment gives a date and a time, in the reader's zone and with its name.
func Moment(t time.Time) string { return t.Local().Format(time.DateTime + " MST") }

// Names lists the first few names, for the middle of a sentence.
func Names(names []string) string { return strings.Join(Few(names, 5), ", ") }
