package ops

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/engine/tend"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
)

// An issueReader makes specs of the forge's issues.
type issueReader struct {
	*delivery.Route
	project *workspace.Workspace
	warn    func(Warning)
}

// readIssues returns the specs of the issues that an addition names or labels.
func readIssues(ctx context.Context, project *workspace.Workspace, workflow *hats.Workflow, a Addition, warn func(Warning)) (specs []spec, _ error) {
	if len(a.Issues) == 0 && a.Label == "" {
		return nil, nil
	}
	route, err := delivery.Connect(ctx, project.Repo, workflow.Forge)
	if err != nil {
		return nil, err
	}
	r := issueReader{route, project, warn}
	for _, number := range a.Issues {
		s, err := r.named(ctx, number)
		if errors.Is(err, forge.ErrNotFound) {
			return nil, fmt.Errorf("%s has no issue #%d; a pull request is none", route.Address, number)
		} else if err != nil {
			return nil, fmt.Errorf("issue #%d: %w", number, err)
		}
		specs = append(specs, s)
	}
	if a.Label == "" {
		return specs, nil
	}
	labelled, err := r.labelled(ctx, a.Label)
	return append(specs, labelled...), err
}

// named takes an issue as it is now, since the person who names it vouches for it.
func (r issueReader) named(ctx context.Context, number int) (spec, error) {
	issue, err := r.Forge.Issue(ctx, number)
	if err != nil {
		return spec{}, err
	}
	if writer, err := r.Forge.MayWrite(ctx, issue.Author); err != nil {
		return spec{}, err
	} else if !writer {
		r.warn(Warning{Message: fmt.Sprintf("issue #%d is by %s, who has no write access, and an agent will do as it now says; read it: %s", number, issue.Author, issue.URL)})
	}
	return r.specOf(issue)
}

// labelled passes over an issue that nobody vouches for, so that it cannot hold up the others.
func (r issueReader) labelled(ctx context.Context, label string) (specs []spec, _ error) {
	issues, err := r.Forge.Labelled(ctx, label)
	if err != nil {
		return nil, err
	}
	q, err := queue.Read(r.project)
	if err != nil {
		return nil, err
	}
	for _, issue := range issues {
		// Its text is settled, whatever has been done to the issue since.
		if at := slices.IndexFunc(q.Entries, func(e stored.Entry) bool { return e.Issue == issue.Number && e.Begun() }); at >= 0 {
			r.warn(Warning{Message: fmt.Sprintf("issue #%d is left out: it has the entry %s already", issue.Number, q.Entries[at].ID)})
			continue
		}
		s, err := r.vouched(ctx, issue.Number, label)
		if forge.IsUnavailable(err) {
			return nil, err
		} else if err != nil {
			r.warn(Warning{Message: fmt.Sprintf("issue #%d is left out: %v", issue.Number, err)})
		} else {
			specs = append(specs, s)
		}
	}
	return specs, nil
}

func (r issueReader) vouched(ctx context.Context, number int, label string) (spec, error) {
	// Its entry may have been removed, and the issue stays open until the merge.
	if pull, err := r.PullOf(ctx, stored.BranchOf(issueID(number))); err != nil {
		return spec{}, err
	} else if pull.State == forge.Open {
		return spec{}, fmt.Errorf("it has the pull request %s already", pull.URL)
	}
	issue, err := tend.Vouched(ctx, r.Forge, number, label)
	if err != nil {
		return spec{}, err
	}
	return r.specOf(issue)
}

func (r issueReader) specOf(issue forge.Issue) (spec, error) {
	text, err := tend.SpecOf(issue)
	s := spec{name: issueID(issue.Number)}
	s.opening = path.Join(stored.OutsideSpecs, s.name, "requirements.md")
	s.files = stored.Spec{{Path: s.opening, Data: []byte(text)}}
	s.Order = stored.Order{
		Dir: r.project.Repo.Prefix, Spec: fmt.Sprint("issue #", issue.Number), Issue: issue.Number, Frozen: s.files.Digest(), PromptFile: s.opening,
	}
	return s, err
}

func issueID(number int) string { return fmt.Sprint("issue-", number) }
