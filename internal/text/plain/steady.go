package plain

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// noise matches what differs between two runs of one program on one input.
// Bare numbers are not noise: "2 failed" after "3 failed" is progress.
var noise = lazy.Compile(`(?i)` + strings.Join([]string{
	`[^\s"'(=:]*/(tmp|temp|var/folders)/[^\s"':)]+`,
	`\d{4}[-/]\d\d[-/]\d\d|\b\d+:\d\d:\d\d([.,]\d+)?|T\d\d:\d\d:\d\d(\.\d+)?|\b\d\d:\d\d\.\d+`,
	`\(?(\d+[hm] ?)*\d+([.,]\d+)? ?(ns|[µμu]s|ms|s|secs?|(milli)?seconds?|mins?|minutes?)\b\)?|\(cached\)|(duration_ms|time):? +[\d.:]+`,
	`\b0x[0-9a-f]{6,}|\b[0-9a-f]{12,}\b|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-`,
	`\b(pid|seed|goroutine|node|shuffle)[ :=]+\d+|(localhost|127\.0\.0\.1):\d{5}|' \(\d+\) panicked`,
	// These are numbered by the job or the attempt.
	`\bundone-\d+|\bjobs/\d+|\biteration-\d+`,
}, "|"))

// Steady returns a program's output as it would be on any run: without timings,
// temporary paths and the like, and in no particular order, since tests run side
// by side. Only the end is kept, as the start of a long output is cut at no fixed place.
func Steady(output string) string {
	const mostLines, long = 100, 12 << 10
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if len(output) > long && len(lines) > 1 {
		lines = lines[max(1, len(lines)-mostLines):]
	}
	for i, line := range lines {
		// Rules such as pytest's shrink to make room for a timing.
		lines[i] = strings.Join(strings.Fields(strings.Trim(noise().ReplaceAllString(line, " "), "=")), " ")
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
