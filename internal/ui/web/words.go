package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// parseTemplates adds ours to the report's, whose blocks and functions they use.
func parseTemplates() (*template.Template, error) {
	page, err := report.Template()
	if err != nil {
		return nil, err
	}
	return page.Funcs(template.FuncMap{
		"whole": plain.Text, "sentence": sentence, "words": words, "count": phrase.Count, "span": span, "when": when,
		"dollars": history.Dollars, "runAddress": runAddress, "title": title, "sides": sidesOf, "firstLine": firstLine, "laterLines": laterLines,
	}).ParseFS(assets, "pages/*.html")
}

func runAddress(id string) string { return "/runs/" + url.PathEscape(id) }

// title names a run by its spec, or else by how its prompt begins.
func title(spec, prompt string) string {
	const width = 80
	return plain.Line(cmp.Or(spec, firstLine(strings.TrimLeft(prompt, "# \n"))), width)
}

func firstLine(text string) string { return phrase.FirstLine(strings.TrimSpace(text)) }

func laterLines(text string) string {
	_, later, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.Trim(later, "\n")
}

// sentence gives a text a capital, unless it begins with a name such as a file's.
func sentence(text string) string {
	text = strings.TrimSpace(plain.Text(text))
	word, _, _ := strings.Cut(text, " ")
	first, size := utf8.DecodeRuneInString(text)
	if text == "" || word == "ralph" || strings.ContainsAny(word, "./_-") {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// words spells out a state or a reason.
func words(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") }

// span gives 4h for 4h0m0s.
func span(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(max(0, d).Truncate(time.Second).String())
}

// when keeps a date on one line.
func when(t time.Time) string { return t.Local().Format("2\u00a0Jan\u00a015:04") }

// withoutCommand drops from the console's words the command to type next, since a page has a button.
func withoutCommand(words string) string {
	words, _, _ = strings.Cut(words, " Next: ")
	return words
}

// fields gives the page's words for those of ralph's messages that name a flag.
var fields = map[string]string{
	"--jobs":           "“At a time”",
	"--max-cost":       "“Cost limit”",
	"--until":          "“No turn after”",
	"with -P FILE":     "under “Spec”",
	"with -p":          "under “Or a prompt”",
	"with --exclusive": "from a shell, as `ralph run --exclusive`,",
	"with --param":     "in a shell, with `ralph run` or `ralph queue add` and --param",
}

// flagOrQuote matches quotations and whole commands too, so that the flags in those stay.
var flagOrQuote = lazy.Compile("`[^`]*`" + `|"[^"\n]*"|: ralph .*|(with )?\B--?[a-zA-Z][\w-]*( FILE)?`)

// inPageWords names the fields of a form where a message names the flags that they stand for.
func inPageWords(message string) string {
	return sentence(flagOrQuote().ReplaceAllStringFunc(message, func(found string) string { return cmp.Or(fields[found], found) }))
}
