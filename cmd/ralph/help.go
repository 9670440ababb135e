package main

import "strings"

// examples formats command lines for the end of a command's help.
func examples(lines ...string) string {
	return "Examples:\n  " + strings.Join(lines, "\n  ")
}
