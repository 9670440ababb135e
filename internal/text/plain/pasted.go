package plain

import (
	"slices"
	"strings"
)

var (
	oddSpaces = []string{"\u00a0", "\u202f", "\u200b", "\ufeff"}
	spaces    = strings.NewReplacer(oddSpaces[0], " ", oddSpaces[1], " ", oddSpaces[2], "", oddSpaces[3], "")
)

// Spaces makes plain the spaces that come with text copied from a web page, and drops those of no width.
func Spaces(text string) string {
	if !slices.ContainsFunc(oddSpaces, func(space string) bool { return strings.Contains(text, space) }) {
		return text
	}
	return spaces.Replace(text)
}

// Mishap names what a merge, or saving in the wrong form, has left in a line. For most lines it is "".
func Mishap(line string) string {
	switch {
	case strings.HasPrefix(line, "<<<<<<< "):
		return "a merge conflict begins here; resolve it"
	case strings.Count(line, "\x00") > 1:
		return "this line has NUL bytes; save the whole file as plain text in UTF-8"
	}
	return ""
}
