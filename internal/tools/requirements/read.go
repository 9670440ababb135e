// Package requirements reads what a spec asks for, and finds the tests that
// stand for each thing. It goes by names and citations: whether a test really
// checks its requirement is for a reviewer to say.
package requirements

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/tools/contracts"
	"github.com/ralph/ralph/internal/tools/plan"
)

// A Requirement is one thing that a spec asks for.
type Requirement struct {
	// ID is the spec's own, or else a number, after its story's if it has one.
	ID, Text string
	// story is the id of the user story whose criterion it is.
	story string
	// test is the name that a contract gives its test.
	test string
}

// Read takes a document, a prd.json or a spec's folder. Plain prose has no requirements.
func Read(path string) ([]Requirement, error) {
	paths, err := documents(path)
	var all []Requirement
	for _, path := range paths {
		found, err := readFile(path)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return numbered(all), err
}

// documents prefers the one that a folder's format keeps its requirements in.
func documents(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	var pages []string
	for _, entry := range entries {
		switch name := strings.ToLower(entry.Name()); {
		case slices.Contains([]string{"requirements.md", "spec.md", "prd.json", "prd.md"}, name):
			return []string{filepath.Join(path, entry.Name())}, nil
		case strings.HasSuffix(name, ".md") && !strings.HasSuffix(name, "tasks.md"):
			pages = append(pages, filepath.Join(path, entry.Name()))
		}
	}
	if len(pages) == 0 && err == nil {
		found, err := plan.Locate(path)
		return []string{found}, err
	}
	return pages, err
}

func readFile(path string) ([]Requirement, error) {
	if isPlan(path) {
		return readPlan(path)
	}
	text, err := files.Read(path, 8<<20)
	if err != nil {
		return nil, err
	}
	var named []Requirement
	for _, name := range contracts.Read([]string{path}, nil).Names {
		named = append(named, Requirement{ID: name, Text: "A contract: " + strings.Join(atoms(name, "test"), " "), test: name})
	}
	stated, listed := readMarkdown(text)
	if len(stated)+len(named) == 0 {
		return listed, nil
	}
	return append(stated, named...), nil
}

func isPlan(path string) bool {
	info, err := os.Stat(path)
	name := strings.ToLower(filepath.Base(path))
	return err == nil && info.IsDir() || strings.HasSuffix(name, ".json") || strings.HasSuffix(name, "tasks.md") && plan.IsNumbered(path)
}

func readPlan(path string) (all []Requirement, err error) {
	p, err := plan.Read(path)
	if err != nil {
		return nil, err
	}
	for _, t := range p.Tasks {
		if len(t.Acceptance) == 0 && t.Leaf {
			all = append(all, Requirement{ID: t.Key, Text: t.Title})
		}
		for i, text := range t.Acceptance {
			all = append(all, criterion(t.Key, i+1, text))
		}
	}
	for _, text := range p.Acceptance {
		all = append(all, criterion("", 0, text))
	}
	return all, nil
}

// criterion is the nth of a story, unless its text begins with an id.
func criterion(story string, n int, text string) Requirement {
	if id, rest := cutID(text, true); id != "" {
		return Requirement{ID: id, Text: rest, story: story}
	}
	if story == "" {
		return Requirement{Text: text}
	}
	return Requirement{ID: fmt.Sprint(story, ".", n), Text: text, story: story}
}

// numbered counts those that have no id, and drops one that is only named again, as in an index.
func numbered(all []Requirement) (kept []Requirement) {
	n, seen := 0, map[[2]string]bool{}
	for _, r := range all {
		if r.ID == "" {
			n++
			r.ID = fmt.Sprint(n)
		}
		// Each story may have an AC-1 of its own.
		if own := [2]string{r.ID, r.story}; !seen[own] {
			kept, seen[own], seen[[2]string{r.ID}] = append(kept, r), true, true
		}
	}
	return kept
}
