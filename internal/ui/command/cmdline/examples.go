package cmdline

import "strings"

// Examples formats command lines for the end of a command's help.
func Examples(lines ...string) string {
	return "Examples:\n  " + strings.Join(lines, "\n  ")
}
