package report

import (
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/view/history"
)

// A Row is a line of the first screen's table: a requirement, or else a task.
type Row struct {
	ID, Text string
	// Mark is a task's, with its level.
	Mark  Mark
	Level job.Level
	Tests []string
	// Caveat says why the tests may not stand for a requirement.
	Caveat  string
	Commits []git.Commit
}

const mostTests = 6

// Rows lists what was asked for: the spec's requirements, or if no proof named any, the tasks.
func (r *Report) Rows() (rows []Row) {
	for _, q := range r.Requirements {
		rows = append(rows, Row{ID: q.ID, Text: q.Text, Tests: phrase.Few(q.Tests, mostTests), Caveat: caveat(q.Match), Commits: q.Commits})
	}
	if len(rows) > 0 {
		return rows
	}
	for _, t := range r.Tasks {
		best, _ := bestProof(t.Checks)
		rows = append(rows, Row{ID: t.Key, Text: t.Title, Mark: t.Mark, Level: t.Level, Tests: phrase.Few(best.Tests, mostTests), Commits: t.Commits})
	}
	return rows
}

func caveat(match job.Match) string {
	return map[job.Match]string{job.ByWords: "a guess from the names", job.ByStory: "for its story as a whole"}[match]
}

// Untested counts the requirements for which no test was found.
func (r *Report) Untested() (n int) {
	for _, q := range r.Requirements {
		if len(q.Tests) == 0 {
			n++
		}
	}
	return n
}

// Nothing names the doubts that a reader would look for, and that this run does not raise.
func (r *Report) Nothing() string {
	var none []string
	add := func(empty bool, what string) {
		if empty {
			none = append(none, what)
		}
	}
	// Without a proof, nothing has looked at the tests.
	add(r.proved && len(r.TestLines()) == 0, "changed tests")
	add(len(r.Findings) == 0, "open findings")
	add(r.proved && len(r.Survivors) == 0, "surviving mutants")
	add(len(r.Assumptions)+len(r.Assumed) == 0, "stated assumptions")
	if len(none) == 0 {
		return ""
	}
	return "No " + strings.Join(none, ", no ") + "."
}

// front writes the first screen, which answers "may I merge this?".
func (p *page) front(r *Report) {
	p.rows(r)
	p.sectionOf(len(r.TestLines()), "Changed tests")
	for _, c := range r.TestChanges {
		p.line("- %s%s%s%s", code(c.Name), phrase.After(" in ", code(fileOf(c))), bracketed(escape(standing(c))), phrase.After(": ", escape(c.Why)))
	}
	for _, test := range r.NotedTests() {
		p.line("- %s%s", code(test.Name), bracketed(test.Note))
	}
	p.list("Changed spec or configuration", r.TermLines())
	p.openMatters(r)
	if len(r.Survivors) > 0 {
		p.section("Surviving mutants")
		p.line("The tests still pass with each of these wrong lines.\n")
	}
	for _, s := range r.Survivors {
		p.line("- In %s, line %d: %s in place of %s", code(s.File), s.Line, code(s.Mutant), code(s.Original))
	}
	p.sectionOf(len(r.Assumed), "The agents' assumptions")
	for _, a := range r.Assumed {
		p.line("- From %s: %s", escape(history.Named(a.Hat, a.Item)), escape(a.Text))
	}
	p.answers("Assumptions made under --auto", r.Assumptions)
}

// fileOf is empty if the test's name has the file in it.
func fileOf(c job.TestChange) string {
	if strings.Contains(c.Name, c.File) {
		return ""
	}
	return c.File
}

func (p *page) list(title string, lines []string) {
	p.sectionOf(len(lines), title)
	for _, line := range lines {
		p.line("- %s", escapeStart(escape(line)))
	}
}

func (p *page) rows(r *Report) {
	rows := r.Rows()
	if len(rows) == 0 {
		return
	}
	p.section("What was asked")
	p.line("| %s | Tests | Commits |\n|---|---|---|", r.RowName())
	for _, row := range rows {
		var tests, commits []string
		for _, test := range row.Tests {
			tests = append(tests, escape(test))
		}
		for _, c := range row.Commits {
			commits = append(commits, code(git.ShortHash(c.Hash)))
		}
		if len(tests) == 0 && row.Mark == "" {
			tests = []string{"**none**"}
		}
		what := strings.TrimSpace(escape(row.ID+" "+row.Text) + phrase.After(": ", string(row.Mark)) + bracketed(string(row.Level)))
		p.line("| %s | %s | %s |", what, strings.Join(tests, ", ")+bracketed(row.Caveat), strings.Join(commits, " "))
	}
}

// RowName says what the rows are.
func (r *Report) RowName() string {
	if len(r.Requirements) > 0 {
		return "Requirement"
	}
	return "Task"
}
