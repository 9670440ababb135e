package phrase

import "strings"

// After puts a separator before a text, or gives nothing for no text.
func After(separator, text string) string {
	if text == "" {
		return ""
	}
	return separator + text
}

// FirstLine returns a text up to its first newline.
func FirstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// Hang puts a margin before every line but the first.
func Hang(text, margin string) string { return strings.ReplaceAll(text, "\n", "\n"+margin) }
