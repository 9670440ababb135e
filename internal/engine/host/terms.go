package host

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/terms"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/glob"
	"github.com/ralph/ralph/internal/tools/plan"
)

// heldTerms are a tree's terms as the agents that are working in it found them.
type heldTerms struct {
	files []terms.File
	// prompt is what the run's was then.
	prompt string
	// breached lists the globs of those that are about to be undone.
	breached []string
}

// holdTerms remembers a tree's terms, unless a turn that is under way has done so.
func (h *Host) holdTerms(j eventloop.Job) (err error) {
	t := h.tree(j.Worktree)
	switch {
	case t.terms != nil:
		return nil
	case t.lastTerms != nil && !h.commanded:
		t.lastTerms = terms.HoldAgain(t.lastTerms)
	default:
		var names map[string]journal.TermKind
		names, err = h.termNames(h.dir(j.Worktree))
		t.lastTerms = terms.Hold(h.dir(j.Worktree), names, t.lastTerms)
	}
	t.terms = &heldTerms{files: t.lastTerms, prompt: h.player.Loop.Run().Prompt}
	return err
}

func (h *Host) termNames(dir string) (map[string]journal.TermKind, error) {
	names := map[string]journal.TermKind{}
	name := func(kind journal.TermKind, list ...string) {
		for _, name := range list {
			names[h.places.Locate(dir, name)] = kind
		}
	}
	plans, documents, err := plan.AcceptedFiles(job.Context{RunDir: h.run.Dir}, dir)
	name(journal.Spec, documents...)
	name(journal.Criteria, plans...)
	name(journal.Spec, h.player.Loop.Run().PromptPath)
	name(journal.Config, h.configNames()...)
	for _, note := range append(h.sharedNotes(), "") {
		delete(names, h.places.Locate(dir, note))
	}
	return names, err
}

// configNames lists the files of this run's configuration, and those that the next run would look for.
func (h *Host) configNames() []string {
	names := config.ProjectNames()
	for _, file := range h.workflow().Sources.Files {
		if name := h.places.Locate(h.workspace.Home(), h.configPath(file.Name)); name != "" && !strings.HasPrefix(file.Name, parts.Builtin) {
			names = append(names, name)
		}
	}
	return names
}

// guardTerms is guardTree, with the terms protected from agents.
func (h *Host) guardTerms(record *journal.Record, j eventloop.Job, when moment) ([]string, error) {
	t := h.tree(j.Worktree)
	if when == afterKill && t.jobs[j.ID].agent {
		return h.recoverTerms(t, record, j)
	}
	changed, err := h.guardFiles(t, record, j, when)
	if err == nil && when == atExit {
		h.guardCommits(t, record, j)
	}
	wereHeld := t.terms != nil
	if t.terms = nil; wereHeld && t.hasOtherTurn(j) {
		err = errors.Join(err, h.holdTerms(j))
	}
	return changed, err
}

func (h *Host) guardFiles(t *tree, record *journal.Record, j eventloop.Job, when moment) ([]string, error) {
	if t.terms == nil {
		return h.guardTree(record, j, when)
	}
	breaches, err := h.judgeTerms(t, record, j)
	if err != nil {
		return nil, err
	}
	changed, err := h.guardTree(record, j, when)
	if err == nil {
		return changed, h.undoBreaches(t, record, j, breaches)
	}
	for _, f := range breaches {
		record.Terms = append(record.Terms, journal.TermChange{File: f.Name, Kind: f.Kind, Hat: j.Hat, Status: journal.Kept})
	}
	return changed, err
}

// recoverTerms judges a killed turn, whose terms only the snapshot before it still holds.
func (h *Host) recoverTerms(t *tree, record *journal.Record, j eventloop.Job) ([]string, error) {
	before := t.commit
	changed, err := h.guardTree(record, j, afterKill)
	if err != nil || before == "" || len(changed) == 0 {
		return changed, err
	}
	defer func() { t.terms = nil }()
	if err := h.holdTerms(j); err != nil {
		return changed, err
	}
	var touched []terms.File
	for _, f := range t.terms.files {
		if !slices.Contains(changed, h.fromTop(f.Name)) {
			continue
		}
		// Of the terms, only configuration can be a file that was not there.
		if content, err := t.repo.FileAt(before, f.Name); err == nil || f.Kind == journal.Config {
			touched = append(touched, f.Holding(content, err == nil))
		}
	}
	t.terms.files = touched
	breaches, err := h.judgeTerms(t, record, j)
	if err == nil {
		err = h.undoBreaches(t, record, j, breaches)
	}
	return changed, err
}

// protected returns the globs that a job may not have changed: the workflow's and
// the terms that it broke, but not what the user has amended meanwhile.
func (t *tree) protected(amended []string) []string {
	globs := slices.Clone(t.protect)
	for _, path := range amended {
		if rel, err := filepath.Rel(filepath.Join(".", t.repo.Prefix), path); err == nil {
			globs = append(globs, "!"+glob.Quote(rel))
		}
	}
	if t.terms != nil {
		globs = append(globs, t.terms.breached...)
	}
	return globs
}

func (t *tree) hasOtherTurn(than eventloop.Job) bool {
	for id, o := range t.jobs {
		if id != than.ID && o.agent {
			return true
		}
	}
	return false
}

// judgeTerms journals the changes that may stay, and returns the others.
func (h *Host) judgeTerms(t *tree, record *journal.Record, j eventloop.Job) (breaches []terms.File, _ error) {
	for _, f := range t.terms.files {
		if !f.Altered() || h.isPromptFile(t, f) && f.Reads(h.player.Loop.Run().Prompt) {
			continue
		}
		change := journal.TermChange{File: f.Name, Kind: f.Kind, Hat: j.Hat, Status: journal.Kept}
		// In ralph-orchestrator, the prompt file is where many agents keep their progress.
		notebook := h.workflow().Version == 0 && h.isPromptFile(t, f)
		switch why, declared := h.declared(j, f); {
		case notebook && f.Grew():
			continue
		case declared:
			change.Status, change.Why = journal.Declared, why
		case !notebook && !t.isGranted(f.Name):
			breaches, t.terms.breached = append(breaches, f), append(t.terms.breached, glob.Quote(f.Name))
			if err := f.SaveAs(h.undoneCopy(j, f)); err != nil {
				return nil, err
			}
			continue
		}
		record.Terms = append(record.Terms, change)
	}
	return breaches, nil
}

func (h *Host) isPromptFile(t *tree, f terms.File) bool {
	return f.Name == h.places.Locate(h.dir(t.name), h.player.Loop.Run().PromptPath)
}

// declared returns the reason given for a change of configuration. A glob that
// was meant for tests does not declare one.
func (h *Host) declared(j eventloop.Job, f terms.File) (why string, found bool) {
	if f.Kind != journal.Config {
		return "", false
	}
	// What cannot be read declares nothing, and the next proof names the damage.
	records, _ := job.Declarations(h.context(j)).Records()
	for _, record := range records {
		if d := record.Entry; h.places.Locate(h.dir(j.Worktree), d.Name) == f.Name || d.Name == h.fromTop(f.Name) {
			why, found = d.Why, true
		}
	}
	return why, found
}

// isGranted reports that a running job's `writes` names a file, as "**" does not.
func (t *tree) isGranted(name string) bool {
	for _, o := range t.jobs {
		naming := slices.DeleteFunc(slices.Clone(o.writes), func(pattern string) bool {
			return strings.HasPrefix(path.Clean(pattern), "**") || path.Clean(pattern) == "." || pattern == "*"
		})
		if set, err := glob.New("", naming); err == nil && set.Match(name) {
			return true
		}
	}
	return false
}
