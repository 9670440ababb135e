package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/phrase"
)

// Description is the first screen, for a pull request. The verdict is the caller's,
// on the branch as a whole. It leaves out the ending's detail, which may be a command's output.
func (r *Report) Description(v Verdict) string {
	var p page
	p.verdict(v, r)
	if filepath.IsLocal(r.Spec) {
		p.line("- Spec: %s", code(r.Spec))
	}
	p.line("- Run: %s, %s in %s", code(r.ID), phrase.Count(r.Iterations, "iteration"), seconds(r.Runtime))
	if best, _ := bestProof(r.Overall.latestChecks()); len(best.Tests) > 0 && len(r.Rows()) == 0 {
		p.line("- New tests: %s", escape(strings.Join(phrase.Few(best.Tests, mostTests), ", ")))
	}
	p.totals(r)
	p.front(r)
	return Defuse(p.String())
}

// Doubt says what speaks against the work whatever its tests show, or is "".
func (r *Report) Doubt() string {
	if i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Severity == critical }); i >= 0 {
		return fmt.Sprintf("the %s finding %s of %s is open", critical, r.Findings[i].ID, r.Findings[i].Review)
	}
	if slices.ContainsFunc(r.Tasks, func(t Task) bool { return t.Mark == Failed || t.Mark == Blocked }) {
		return "not all of its tasks were done"
	}
	return breachIn(r.TermChanges)
}

// Quote makes any text one line of Markdown that a forge shows and does not act on.
func Quote(text string) string { return Defuse(leading().ReplaceAllString(escape(text), `$1\$2`)) }

// A forge finds these in the rendered text, so no backslash stops them: mentions,
// references to issues, which a word such as "fixes" closes, and bare links.
var live = lazy.Compile(`(?i)@|[#!]\d|\bGH-\d|://|\bwww\.|^/\w`)

// Defuse breaks each with a space of no width. That holds in a title too, and in
// the commit message that a squash makes of a description.
func Defuse(text string) string {
	return live().ReplaceAllStringFunc(text, func(found string) string { return found[:1] + "\u200b" + found[1:] })
}
