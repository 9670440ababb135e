package report

import (
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	markup = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "|", `\|`, "~", `\~`, "&", "&amp;", "<", "&lt;", ">", "&gt;")
	// At the start of a line, these would open a heading, a list or a rule.
	leading = lazy.Compile(`^(\d*)([#+=.)-])`)
	// An underscore inside a word cannot open emphasis.
	emphasis = lazy.Compile(`(^|[^\pL\pN_])_+`)
)

// escape makes text safe anywhere but at the start of a line.
func escape(text string) string {
	text = markup.Replace(oneLine(text))
	if !strings.Contains(text, "_") {
		return text
	}
	return emphasis().ReplaceAllStringFunc(text, func(run string) string { return strings.ReplaceAll(run, "_", `\_`) })
}

// escapeStart makes an escaped text safe there too.
func escapeStart(escaped string) string { return leading().ReplaceAllString(escaped, `$1\$2`) }

func oneLine(text string) string { return strings.Join(strings.Fields(abridge(text)), " ") }

func code(text string) string {
	if text = oneLine(strings.ReplaceAll(strings.TrimSpace(text), "\n", " ⏎ ")); text == "" || strings.ContainsAny(text, "`<") {
		return escape(text)
	}
	return "`" + text + "`"
}

// Quote makes any text one line of Markdown that a forge shows and does not act on.
func Quote(text string) string { return Defuse(escapeStart(escape(text))) }

// A forge finds these in the rendered text, so no backslash stops them: mentions,
// references to issues, which a word such as "fixes" closes, and bare links.
var actedOn = lazy.Compile(`(?i)@|[#!]\d|\bGH-\d|://|\bwww\.|^/\w`)

// Defuse breaks each with a space of no width. That holds in a title too, and in
// the commit message that a squash makes of a description.
func Defuse(text string) string {
	return actedOn().ReplaceAllStringFunc(text, func(found string) string { return found[:1] + "\u200b" + found[1:] })
}
