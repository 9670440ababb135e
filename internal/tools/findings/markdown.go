package findings

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
)

var unfitForFileName = lazy.Compile(`[^\pL\pN_-]+`)

// WriteRound saves each opinion of the latest round at pattern, in which
// {round} and {source} stand for the round's number and the reviewer.
func (r *Review) WriteRound(pattern string) error {
	if !strings.HasSuffix(pattern, ".md") {
		pattern = filepath.Join(pattern, "{source}-review.md")
	}
	pages := map[string][]string{}
	for _, o := range r.Opinions {
		path := strings.NewReplacer("{round}", strconv.Itoa(r.Round), "{source}", unfitForFileName().ReplaceAllString(o.Source, "-")).Replace(pattern)
		pages[path] = append(pages[path], r.page(o))
	}
	for path, parts := range pages {
		if err := files.Replace(path, []byte(strings.Join(parts, "\n")), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (r *Review) page(o Opinion) string {
	var points []string
	for _, p := range o.Findings {
		points = append(points, bullet(p.ID, o.Source, p.Severity, p.Text))
	}
	return fmt.Sprintf("# %s: round %d, %s\n\nVerdict: %s\n", r.Name, r.Round, title(o.Source), o.Verdict) +
		section("Findings", points...) + section("Questions", bullets(o.Questions)...) + section("Summary", plain.Text(o.Summary))
}

// History lists every finding with its replies, and what was said last.
func (r *Review) History() string {
	var remarks []string
	for _, o := range r.Opinions {
		remarks = append(remarks, strings.TrimSuffix(fmt.Sprintf("- [%s] %s: %s", title(o.Source), o.Verdict, indent(o.Summary)), ": "))
		for _, question := range o.Questions {
			remarks = append(remarks, "  - Question: "+indent(question))
		}
	}
	return r.heading("History") + section("Open", stories(r.where((*Finding).blocks))...) +
		section("Closed", stories(r.where(func(f *Finding) bool { return f.ClosedBy != "" }))...) +
		section("Notes", stories(r.where(func(f *Finding) bool { return f.ClosedBy == "" && !f.blocks() }))...) +
		section("Latest verdicts", remarks...)
}

// WriteUnresolved saves the open findings and questions. Once the review is
// approved with none, it removes the list that it wrote earlier, and no other file.
func (r *Review) WriteUnresolved(path string) error {
	page := r.heading("Unresolved") + section("Findings", stories(r.where((*Finding).blocks))...)
	questions := r.questions()
	if len(questions) > 0 {
		page += section("Questions", bullets(questions)...)
	}
	if !r.Approved() || len(questions) > 0 {
		return files.Replace(path, []byte(page), 0o644)
	}
	if old, _ := os.ReadFile(path); strings.HasPrefix(string(old), phrase.FirstLine(page)+"\n") {
		return os.Remove(path)
	}
	return nil
}

// Report gives the rounds, the counts by severity, the fixes and the leftovers.
func (r *Review) Report() string {
	counts := []string{"| Severity | Raised | Closed |", "|---|---|---|"}
	for _, severity := range severities {
		raised := r.where(func(f *Finding) bool { return f.Severity == severity })
		closed := r.where(func(f *Finding) bool { return f.Severity == severity && f.ClosedBy != "" })
		counts = append(counts, fmt.Sprintf("| %s | %d | %d |", severity, len(raised), len(closed)))
	}
	fixed := r.where(func(f *Finding) bool { return slices.ContainsFunc(f.Answers, func(a Answer) bool { return a.Fixed }) })
	return r.heading("Summary") + section("Counts", counts...) + section("Fixes", stories(fixed)...) +
		section("Leftovers", stories(r.where(func(f *Finding) bool { return f.ClosedBy == "" }))...)
}

func (r *Review) heading(kind string) string {
	return fmt.Sprintf("# %s: %s\n\nRounds: %d\n\nStatus: %s\n", kind, r.Name, r.Round, r.summary())
}

func stories(findings []*Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, bullet(f.ID, f.Source, f.Severity, f.Text))
		if len(f.Rounds) > 1 {
			lines = append(lines, fmt.Sprintf("  - Raised in rounds %s", strings.ReplaceAll(strings.Trim(fmt.Sprint(f.Rounds), "[]"), " ", ", ")))
		}
		for _, answer := range f.Answers {
			lines = append(lines, answer.line())
		}
		if f.ClosedBy != "" {
			lines = append(lines, "  - Closed by "+f.ClosedBy)
		}
	}
	return lines
}

func (a Answer) line() string {
	claim := "not fixed"
	if a.Fixed {
		claim = "fixed" + phrase.After(" in ", a.Commit)
	}
	return fmt.Sprintf("  - Reply to round %d (%s): %s", a.Round, claim, indent(a.Text))
}

func bullet(id, source, severity, text string) string {
	return fmt.Sprintf("- %s [%s] [%s] %s", id, title(source), severity, indent(text))
}

func bullets(texts []string) (lines []string) {
	for _, text := range texts {
		lines = append(lines, "- "+indent(text))
	}
	return lines
}

// indent keeps text of several lines inside its list item.
func indent(text string) string {
	return phrase.Hang(strings.TrimSpace(plain.Text(text)), "    ")
}

func title(source string) string { return cases.Title(language.Und, cases.NoLower).String(source) }

func section(heading string, lines ...string) string {
	return "\n## " + heading + "\n\n" + cmp.Or(strings.Join(lines, "\n"), "None.") + "\n"
}
