package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
)

// Criteria returns what the plan in a file of that name and content holds
// each task to, by the task's key. Under "" is what it holds the whole to.
// A file that is no plan has none.
func Criteria(file string, content []byte) map[string]string {
	p, err := parse([]*source{newSource(file, content)}, false)
	if err != nil {
		return nil
	}
	p.describe()
	criteria := map[string]string{"": strings.Join(slices.Concat(p.Acceptance, p.Checks), "\n")}
	for _, t := range p.Tasks {
		criteria[t.Key] = strings.Join(append([]string{t.Verify}, t.Acceptance...), "\n")
	}
	return criteria
}

// statesRequirements matches the usual names of a spec's own document, the dated one of a TASK folder among them.
var statesRequirements = lazy.Compile(`(?i)^(?:requirements|spec|prd|\d{4}-\d\d-\d\d--.*)\.md$`)

// AcceptedFiles returns the files, as they are under dir, of each plan that a run
// has opened, and the documents beside it that say what is required.
func AcceptedFiles(run job.Context, dir string) (plans, documents []string, _ error) {
	records, err := openings(run)
	var seen []string
	for _, record := range records {
		path := files.From(dir, record.Entry.Work.Path)
		if slices.Contains(seen, path) {
			continue
		}
		seen = append(seen, path)
		// A plan that the user has removed has nothing left to guard.
		found, _ := locate(path)
		plans = append(plans, found.files...)
		folder, _ := filepath.Abs(SpecAt(path).Dir)
		documents = append(documents, list(folder).paths(statesRequirements().MatchString)...)
	}
	return plans, documents, err
}
