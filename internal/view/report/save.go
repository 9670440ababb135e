package report

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
)

// SavedLength is how many of the latest jobs and events a saved report is sure to list.
const SavedLength = 250

const summaryFile = workspace.AgentDir + "/summary.md"

// Files returns where a run's report is saved: in the checkout, so that a
// parallel run's outlasts its worktree.
func Files(w *workspace.Workspace, run workspace.Run) (markdown, html string) {
	base := filepath.Join(w.Home(), workspace.AgentDir, "reports", run.ID)
	return base + ".md", base + ".html"
}

// Save writes a run's report in both forms, and the summary that scripts read.
func (r *Report) Save(w *workspace.Workspace, run workspace.Run) error {
	markdown, html := Files(w, run)
	// A run that keeps no scratchpad has no checkboxes to list.
	notes, _ := os.ReadFile(w.Path(r.workflow.Core.Scratchpad.Path))
	return errors.Join(
		save(markdown, r.WriteMarkdown),
		save(html, r.WriteHTML),
		save(w.Path(summaryFile), func(out io.Writer) error { return r.writeSummary(out, files.Decode(notes)) }),
	)
}

// save does not wait for the disk: the journal can give the file again.
func save(file string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := errors.Join(write(&content), os.MkdirAll(filepath.Dir(file), 0o755)); err != nil {
		return err
	}
	return os.WriteFile(file, content.Bytes(), 0o600)
}

func (r *Report) writeSummary(out io.Writer, scratchpad string) error {
	var p page
	p.line("# Loop Summary\n\n**Status:** %s%s", escape(r.Headline()), phrase.After(": ", escape(r.Detail)))
	p.line("**Iterations:** %d\n**Duration:** %s\n**Cost:** %s", r.Iterations, seconds(r.Runtime), r.LabelledCost())
	p.line("**Verdict:** %s", escape(r.Sentence()))
	p.list("Changed tests", r.TestLines())
	p.section("Tasks")
	for _, t := range r.Tasks {
		p.line("- **%s** %s%s", t.Mark, escape(t.Key), phrase.After(": ", escape(t.Title)))
	}
	for line := range strings.Lines(scratchpad) {
		if box, text, _ := strings.Cut(strings.TrimSpace(line), "] "); slices.Contains([]string{"- [ ", "- [x", "- [X", "- [~"}, box) {
			p.line("%s] %s", box, escape(text))
		}
	}
	p.section("Events")
	counts := map[string]int{}
	for route, n := range r.routes {
		counts[route.topic] += n
	}
	for _, topic := range slices.Sorted(maps.Keys(counts)) {
		p.line("- %d %s", counts[topic], escape(topic))
	}
	if last := r.lastCommit; last.Hash != "" {
		p.section("Final Commit")
		p.line("%s%s", git.ShortHash(last.Hash), phrase.After(": ", escape(last.Subject)))
	}
	_, err := io.WriteString(out, p.String())
	return err
}
