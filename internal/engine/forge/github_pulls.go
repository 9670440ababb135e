package forge

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/ralph/ralph/internal/text/plain"
)

func gitHubPull(p *github.PullRequest) Pull {
	return Pull{
		Proposal: Proposal{Base: p.GetBase().GetRef(), Title: p.GetTitle(), Body: p.GetBody(), Draft: p.GetDraft()},
		Number:   p.GetNumber(), URL: p.GetHTMLURL(), State: pullState(p.GetState() == "open", !p.GetMergedAt().IsZero()),
		Ended: p.GetClosedAt().Time, Branch: p.GetHead().GetRef(), Head: p.GetHead().GetSHA(),
	}
}

func (g *gitHub) FindPull(ctx context.Context, branch string) (Pull, error) {
	all, err := gather(g.api().PullRequests.ListIter(ctx, g.owner, g.name, &github.PullRequestListOptions{State: "all", Head: g.owner + ":" + branch, ListOptions: fullPages()}))
	var pulls []Pull
	for _, p := range all {
		if p.GetHead().GetRef() == branch && p.GetHead().GetRepo().GetID() == p.GetBase().GetRepo().GetID() {
			pulls = append(pulls, gitHubPull(p))
		}
	}
	return currentPull(pulls, err)
}

func (g *gitHub) Pull(ctx context.Context, number int) (Pull, error) {
	pull, _, err := g.api().PullRequests.Get(ctx, g.owner, g.name, number)
	return gitHubPull(pull), classify(err)
}

func (g *gitHub) OpenPull(ctx context.Context, branch string, p Proposal) (Pull, error) {
	pull, _, err := g.api().PullRequests.Create(ctx, g.owner, g.name, github.CreatePullRequest{Head: branch, Base: p.Base, Title: &p.Title, Body: &p.Body, Draft: &p.Draft})
	return gitHubPull(pull), classify(err)
}

func (g *gitHub) EditPull(ctx context.Context, number int, p Proposal) (Pull, error) {
	pull, _, err := g.api().PullRequests.Edit(ctx, g.owner, g.name, number, &github.PullRequest{Title: &p.Title, Body: &p.Body, Base: &github.PullRequestBranch{Ref: &p.Base}})
	if err != nil || pull.GetDraft() == p.Draft {
		return gitHubPull(pull), classify(err)
	}
	pull.Draft = &p.Draft
	mutation := "markPullRequestReadyForReview"
	if p.Draft {
		mutation = "convertPullRequestToDraft"
	}
	_, err = g.query(ctx, "mutation($id: ID!) { "+mutation+"(input: {pullRequestId: $id}) { clientMutationId } }", map[string]any{"id": pull.GetNodeID()})
	return gitHubPull(pull), err
}

func (g *gitHub) Checks(ctx context.Context, commit string) (checks []Check, _ error) {
	statuses, err := gather(g.api().Repositories.ListCombinedStatusIter(ctx, g.owner, g.name, commit, new(fullPages())))
	if err != nil {
		return nil, err
	}
	for _, s := range statuses {
		checks = append(checks, Check{Status: Status{s.GetContext(), resultOf(s.GetState()), s.GetDescription()}, URL: s.GetTargetURL()})
	}
	runs, err := gather(g.api().Checks.ListCheckRunsForRefIter(ctx, g.owner, g.name, commit, &github.ListCheckRunsOptions{Filter: new("latest"), ListOptions: fullPages()}))
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		if run.GetConclusion() == "cancelled" || run.GetConclusion() == "stale" {
			continue
		}
		said := run.GetOutput()
		c := Check{Status: Status{run.GetName(), resultOf(run.GetConclusion()), said.GetTitle()}, URL: run.GetHTMLURL()}
		c.output = strings.TrimSpace(said.GetSummary() + "\n" + said.GetText())
		if run.GetApp().GetSlug() == "github-actions" {
			c.job = run.GetID()
		}
		checks = append(checks, c)
	}
	return byName(checks), nil
}

// Log has the whole of a job of Actions, and of another app's check what that has written.
func (g *gitHub) Log(ctx context.Context, c Check) (string, error) {
	if c.job == 0 {
		return logEnd([]byte(c.output), nil)
	}
	return logEnd(g.jobLog(ctx, c.job))
}

func (g *gitHub) jobLog(ctx context.Context, job int64) ([]byte, error) {
	place, _, err := g.api().Actions.GetWorkflowJobLogs(ctx, g.owner, g.name, job, 1)
	if err != nil {
		return nil, classify(err)
	}
	return download(ctx, g.logs, place.String())
}

func (g *gitHub) SetStatus(ctx context.Context, commit string, s Status) error {
	// GitHub refuses a description with a character of four bytes.
	summary := strings.Map(func(r rune) rune { return min(r, '\uFFFD') }, plain.Line(s.Summary, summaryWidth))
	_, _, err := g.api().Repositories.CreateStatus(ctx, g.owner, g.name, commit, github.RepoStatus{Context: &s.Name, State: new(string(s.Result)), Description: &summary})
	return classify(err)
}

func (g *gitHub) remarks(ctx context.Context, number int) (remarks []remark, _ error) {
	all, err := gather(g.api().Issues.ListCommentsIter(ctx, g.owner, g.name, number, &github.IssueListCommentsOptions{ListOptions: fullPages()}))
	for _, c := range all {
		remarks = append(remarks, remark{id: c.GetID(), bot: c.GetUser().GetType() == "Bot", Comment: Comment{
			ID: fmt.Sprint("comment-", c.GetID()), URL: c.GetHTMLURL(), Author: c.GetUser().GetLogin(), Body: c.GetBody(), At: c.GetCreatedAt().Time,
		}})
	}
	return remarks, err
}

func (g *gitHub) Comments(ctx context.Context, number int) ([]Comment, error) {
	remarks, err := g.remarks(ctx, number)
	if err != nil {
		return nil, err
	}
	reviews, err := gather(g.api().PullRequests.ListReviewsIter(ctx, g.owner, g.name, number, new(fullPages())))
	if err != nil {
		return nil, err
	}
	lines, err := gather(g.api().PullRequests.ListCommentsIter(ctx, g.owner, g.name, number, &github.PullRequestListCommentsOptions{ListOptions: fullPages()}))
	if err != nil {
		return nil, err
	}
	var said []Comment
	for _, r := range reviews {
		if r.GetState() != "PENDING" && r.GetState() != "DISMISSED" {
			said = append(said, gitHubReview(r, lines)...)
		}
	}
	return conversation(remarks, said), nil
}

func gitHubReview(r *github.PullRequestReview, lines []*github.PullRequestComment) []Comment {
	at := r.GetSubmittedAt().Time
	said := []Comment{{
		ID: fmt.Sprint("review-", r.GetID()), URL: r.GetHTMLURL(), Author: r.GetUser().GetLogin(), Body: r.GetBody(), At: at,
		Verdict: map[string]Verdict{"APPROVED": Approved, "CHANGES_REQUESTED": ChangesRequested}[r.GetState()],
	}}
	for _, c := range lines {
		if c.GetPullRequestReviewID() == r.GetID() {
			said = append(said, Comment{
				ID: fmt.Sprint("line-", c.GetID()), URL: c.GetHTMLURL(), Author: c.GetUser().GetLogin(), Body: c.GetBody(), At: at,
				Path: c.GetPath(), Line: cmp.Or(c.GetLine(), c.GetOriginalLine()), Hunk: c.GetDiffHunk(),
			})
		}
	}
	return said
}

func (g *gitHub) SetNote(ctx context.Context, number int, markdown string) error {
	return setNote(ctx, g, number, markdown)
}

func (g *gitHub) addRemark(ctx context.Context, number int, text string) error {
	_, _, err := g.api().Issues.CreateComment(ctx, g.owner, g.name, number, github.IssueCommentRequest{Body: text})
	return classify(err)
}

func (g *gitHub) editRemark(ctx context.Context, id int64, text string) error {
	_, _, err := g.api().Issues.UpdateComment(ctx, g.owner, g.name, id, github.IssueCommentRequest{Body: text})
	return classify(err)
}
