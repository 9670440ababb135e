package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/lang/config"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/tools/plan"
)

// An Addition asks for entries in the queue.
type Addition struct {
	Config
	// Specs are files, or folders with requirements.md or a plan.
	Specs []string `json:"specs"`
	// Issues are the numbers of more specs on the forge. Label takes all its open issues that have that label.
	Issues []int  `json:"issues,omitempty"`
	Label  string `json:"label,omitempty"`
	// Auto takes each question's automatic answer.
	Auto bool `json:"auto,omitempty"`
	// Base is the branch or commit to start from. It is by default what is checked out.
	Base string `json:"base,omitempty"`
	// After names an entry that must be done first.
	After string `json:"after,omitempty"`
	// Stack builds each on the branch of the one before. The first builds on After.
	// With neither that nor Base, a lone spec builds on the queue's last entry.
	Stack bool `json:"stack,omitempty"`
}

// Added is what became of one spec.
type Added struct {
	stored.Entry
	Change queue.Change
}

// The changes, for those who may not import the engine.
const (
	EntryAdded   = queue.Added
	EntryUpdated = queue.Updated
)

// A Warner is told of doubts about a workflow.
type Warner interface {
	Chose(notice string)
	Warned(Warning)
}

// AddToQueue checks each spec as a run would, and stores it as it now is. It adds all or none.
func (c Caller) AddToQueue(ctx context.Context, a Addition, w Warner) (added []Added, _ error) {
	project, err := c.checkoutTo("add to the queue")
	if err != nil {
		return nil, err
	}
	jobenv.WithholdTokens()
	order, err := c.orderFor(project, a)
	if err != nil {
		return nil, err
	}
	order.Settings = c.withWorkflow(project, order.Settings, w)
	specs, err := c.vetSpecs(ctx, project, order, a, w)
	if err != nil && len(specs) > 1 {
		return nil, fmt.Errorf("%w\nNothing was added", err)
	} else if err != nil {
		return nil, err
	}
	used, err := usedNames(project)
	if err != nil || len(specs) == 0 {
		return nil, err
	}
	err = queue.Edit(project, func(q *stored.Queue) (err error) {
		added, err = addSpecs(q, a, specs, used)
		for _, s := range specs {
			// A queue that is too long will be refused, so nothing is written for it.
			if err == nil && len(q.Entries) <= stored.MostEntries {
				err = stored.Of(project).Freeze(s.files)
			}
		}
		return err
	})
	return added, cmp.Or(err, stored.Of(project).Sweep())
}

// orderFor returns what all the specs of an addition share.
func (c Caller) orderFor(project *workspace.Workspace, a Addition) (o stored.Order, err error) {
	switch {
	case len(a.Specs) == 0 && len(a.Issues) == 0 && a.Label == "":
		return o, errors.New("name at least one spec: a file, a folder with requirements.md or a plan, --issue N or --label NAME")
	case a.Stack && a.After != "" && a.Base != "":
		return o, errors.New("a stack after another entry builds on that one's branch; leave out --base")
	case project.Repo == nil:
		return o, errors.New("the queue gives each entry a branch, so it needs a git repository; run `git init`, and commit")
	}
	at, err := project.Repo.Position()
	if err != nil {
		return o, err
	}
	o = stored.Order{Settings: c.settingsFrom(project.Root, a.Config), Auto: a.Auto, Base: cmp.Or(a.Base, at.Branch, at.Commit)}
	switch commit, err := project.Repo.Resolve(o.Base); {
	case err != nil:
		return o, err
	case commit == "" && a.Base == "":
		return o, errors.New("the repository has no commit yet for a branch to start from; make one")
	case commit == "":
		return o, fmt.Errorf("--base %s names no branch or commit of this repository", a.Base)
	case o.Base == "HEAD":
		o.Base = cmp.Or(at.Branch, commit)
	case strings.HasPrefix(o.Base, "HEAD") || strings.ContainsAny(o.Base, "~^@"):
		// It would mean another commit after the user's next one.
		o.Base = commit
	}
	return o, nil
}

// withWorkflow completes settings that name no workflow.
func (c Caller) withWorkflow(project *workspace.Workspace, given Config, w Warner) Config {
	c.Dir = project.Root
	settings := c.WithOwnWorkflow(given)
	if settings.Workflow != given.Workflow {
		w.Chose("no workflow is given, so this is -H " + settings.Workflow)
	}
	return settings
}

// settingsFrom respells the files that a config names, since an entry's run starts at the root.
func (c Caller) settingsFrom(root string, cfg Config) Config {
	respell := func(name string) string {
		if name == "" || filepath.IsAbs(name) || !files.Exists(files.From(c.Dir, name)) {
			return name
		}
		dir, _ := filepath.EvalSymlinks(c.Dir)
		relative, _ := filepath.Rel(root, files.From(dir, name))
		return cmp.Or(relative, name)
	}
	cfg.Workflow, cfg.Configs = respell(cfg.Workflow), slices.Clone(cfg.Configs)
	for i, name := range cfg.Configs {
		cfg.Configs[i] = respell(name)
	}
	return cfg
}

// workflowFor loads an entry's workflow from the checkout, where the files may be untracked.
func (c Caller) workflowFor(project *workspace.Workspace, settings Config, chose func(string)) (*hats.Workflow, error) {
	c.Dir = project.Root
	request := c.ConfigRequest(settings, chose)
	request.Overrides = append(slices.Clone(request.Overrides), hats.Override{Key: "features.auto_merge", Value: "false", Origin: "the queue"})
	workflow, err := config.Load(request)
	if err == nil && workflow.Core.Scratchpad.Enabled && !filepath.IsLocal(workflow.Core.Scratchpad.Path) {
		return nil, fmt.Errorf("every entry would write the scratchpad %s; give core.scratchpad a path inside the project", workflow.Core.Scratchpad.Path)
	}
	return workflow, err
}

// vetSpecs reports every spec's mistake at once.
func (c Caller) vetSpecs(ctx context.Context, project *workspace.Workspace, order stored.Order, a Addition, w Warner) (specs []spec, _ error) {
	workflow, err := c.workflowFor(project, order.Settings, w.Chose)
	if err != nil {
		return nil, err
	}
	// What is uncommitted in the checkout is no concern of a run in a copy.
	err = vet(project, workflow, Request{SkipPreflight: true}, w.Warned)
	take := func(s spec) {
		s.Settings, s.Auto, s.Base = order.Settings, order.Auto, order.Base
		if !slices.ContainsFunc(specs, func(other spec) bool { return other.opening == s.opening }) {
			specs = append(specs, s)
		}
	}
	for _, path := range a.Specs {
		s, fault := readSpec(project, files.From(c.Dir, path))
		if fault == nil {
			fault = s.vet(project, workflow)
		}
		take(s)
		err = errors.Join(err, fault)
	}
	issues, fault := readIssues(ctx, project, workflow, a, w.Warned)
	for _, s := range issues {
		take(s)
	}
	return specs, errors.Join(err, fault)
}

func (s spec) vet(project *workspace.Workspace, workflow *hats.Workflow) error {
	if s.Prompt == "" {
		file, inside := files.Below(project.Root, s.opening)
		if !inside {
			file = s.opening
		}
		if _, err := session.Objective(project, workflow, "", file); err != nil {
			return err
		}
	}
	if s.Prompt == "" && !plan.NamedAsPlan(s.opening) {
		return nil
	}
	p, err := plan.Read(s.opening)
	if err == nil {
		_, err = p.Open(plan.Selection{})
	}
	return err
}

// usedNames tells the ids that would clash with a branch or a run.
func usedNames(project *workspace.Workspace) (func(string) bool, error) {
	branches, err := project.Repo.Branches()
	if folder := strings.TrimSuffix(stored.BranchOf(""), "/"); slices.Contains(branches, folder) {
		return nil, fmt.Errorf("git cannot make branches such as %s beside the branch %s; rename that one", stored.BranchOf("NAME"), folder)
	}
	remote, remoteErr := project.Repo.RemoteBranches()
	branches, err = append(branches, remote...), cmp.Or(err, remoteErr)
	return func(id string) bool {
		own := stored.BranchOf(id)
		return project.NameUsed(id) || slices.ContainsFunc(branches, func(b string) bool {
			return strings.EqualFold(b, own) || strings.HasPrefix(b, own+"/")
		})
	}, err
}

func addSpecs(q *stored.Queue, a Addition, specs []spec, used func(string) bool) (added []Added, _ error) {
	after, err := firstAfter(q, a, specs)
	if err != nil {
		return nil, err
	}
	for _, s := range specs {
		s.After, s.Stacked = after, a.Stack && after != ""
		e, change, err := queue.Add(q, queue.Addition{Order: s.Order, Name: s.name, Used: used, At: time.Now().UTC()})
		if err != nil {
			return nil, err
		}
		if added = append(added, Added{e, change}); a.Stack {
			after = e.ID
		}
	}
	return added, nil
}

// firstAfter returns the id of the entry that the first spec follows, or "".
func firstAfter(q *stored.Queue, a Addition, specs []spec) (string, error) {
	if a.After != "" {
		e, err := queue.Find(q.Entries, a.After)
		return e.ID, err
	}
	before := q.Entries
	if at := queue.Position(q, specs[0].Order); at >= 0 && !before[at].Begun() {
		before = before[:at]
	}
	if !a.Stack || a.Base != "" || len(specs) > 1 || len(before) == 0 {
		return "", nil
	}
	return before[len(before)-1].ID, nil
}
