package report

import (
	"path/filepath"
	"slices"
	"strings"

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
	if i := slices.IndexFunc(r.Findings, Finding.isCritical); i >= 0 {
		return r.Findings[i].objection()
	}
	if slices.ContainsFunc(r.Tasks, Task.notDone) {
		return "not all of its tasks were done"
	}
	return breachIn(r.TermChanges)
}
