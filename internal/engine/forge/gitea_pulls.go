package forge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/plain"
)

// draftPrefix on its title is what makes a pull request a draft.
const draftPrefix = "WIP: "

func giteaTitle(p Proposal) string {
	if p.Draft {
		return draftPrefix + p.Title
	}
	return p.Title
}

func giteaPull(p *sdk.PullRequest, _ *sdk.Response, err error) (Pull, error) {
	if err != nil {
		return Pull{}, classify(err)
	}
	title, draft := strings.CutPrefix(p.Title, draftPrefix)
	base, head := cmp.Or(p.Base, &sdk.PRBranchInfo{}), cmp.Or(p.Head, &sdk.PRBranchInfo{})
	return Pull{
		Proposal: Proposal{Base: base.Name, Title: title, Body: p.Body, Draft: draft || p.Draft},
		Number:   int(p.Index), URL: p.HTMLURL, State: pullState(p.State == sdk.StateOpen, p.HasMerged), Branch: head.Name, Head: head.Sha,
		Ended: *cmp.Or(p.Merged, p.Closed, &time.Time{}),
	}, nil
}

// FindPull cannot ask by branch, so of the closed ones it reads only those that changed last.
func (g *gitea) FindPull(ctx context.Context, branch string) (Pull, error) {
	open, err := pages(func(page sdk.ListOptions) ([]*sdk.PullRequest, *sdk.Response, error) {
		return g.api(ctx).ListRepoPullRequests(g.owner, g.name, sdk.ListPullRequestsOptions{ListOptions: page, State: sdk.StateOpen})
	})
	if err != nil {
		return Pull{}, err
	}
	closed, _, err := g.api(ctx).ListRepoPullRequests(g.owner, g.name, sdk.ListPullRequestsOptions{ListOptions: sdk.ListOptions{PageSize: 50}, State: sdk.StateClosed, Sort: "recentupdate"})
	var pulls []Pull
	for _, p := range slices.Concat(open, closed) {
		if pull, _ := giteaPull(p, nil, nil); pull.Branch == branch && p.Base != nil && p.Head.RepoID == p.Base.RepoID {
			pulls = append(pulls, pull)
		}
	}
	return currentPull(pulls, classify(err))
}

func (g *gitea) Pull(ctx context.Context, number int) (Pull, error) {
	return giteaPull(g.api(ctx).GetPullRequest(g.owner, g.name, int64(number)))
}

func (g *gitea) OpenPull(ctx context.Context, branch string, p Proposal) (Pull, error) {
	return giteaPull(g.api(ctx).CreatePullRequest(g.owner, g.name, sdk.CreatePullRequestOption{Head: branch, Base: p.Base, Title: giteaTitle(p), Body: p.Body}))
}

func (g *gitea) EditPull(ctx context.Context, number int, p Proposal) (Pull, error) {
	return giteaPull(g.api(ctx).EditPullRequest(g.owner, g.name, int64(number), sdk.EditPullRequestOption{Base: p.Base, Title: giteaTitle(p), Body: &p.Body}))
}

func (g *gitea) Checks(ctx context.Context, commit string) (checks []Check, _ error) {
	all, err := pages(func(page sdk.ListOptions) ([]*sdk.Status, *sdk.Response, error) {
		return g.api(ctx).ListStatuses(g.owner, g.name, commit, sdk.ListStatusesOption{ListOptions: page})
	})
	slices.SortFunc(all, func(a, b *sdk.Status) int { return cmp.Or(cmp.Compare(a.Context, b.Context), cmp.Compare(b.ID, a.ID)) })
	for _, s := range slices.CompactFunc(all, func(a, b *sdk.Status) bool { return a.Context == b.Context }) {
		c := Check{Status: Status{s.Context, resultOf(string(s.State)), s.Description}, URL: s.TargetURL}
		if strings.Contains(c.URL, "/actions/runs/") {
			// The same job is "(pull_request)" on a branch and "(push)" on its base.
			c.commit, c.Name = commit, eventSuffix().ReplaceAllString(c.Name, "")
		}
		if c.Summary != giteaCancelled {
			checks = append(checks, c)
		}
	}
	return byName(checks), err
}

// giteaCancelled is all that tells a cancelled job of Actions from a failed one.
const giteaCancelled = "Has been cancelled"

var eventSuffix = lazy.Compile(` \((push|pull_request\w*)\)$`)

// Log knows only the jobs of Gitea's own Actions. A status leads to its job by the page that both link to.
func (g *gitea) Log(ctx context.Context, c Check) (string, error) {
	if c.commit == "" {
		return "", nil
	}
	return logEnd(g.jobLog(ctx, c))
}

func (g *gitea) jobLog(ctx context.Context, c Check) ([]byte, error) {
	api := g.api(ctx)
	runs, _, err := api.ListRepoActionRuns(g.owner, g.name, sdk.ListRepoActionRunsOptions{HeadSHA: c.commit})
	if err != nil {
		return nil, classify(err)
	}
	for _, run := range runs.WorkflowRuns {
		jobs, _, err := api.ListRepoActionRunJobs(g.owner, g.name, run.ID, sdk.ListRepoActionJobsOptions{ListOptions: sdk.ListOptions{PageSize: 50}})
		if err != nil {
			return nil, classify(err)
		}
		if i := slices.IndexFunc(jobs.Jobs, func(job *sdk.ActionWorkflowJob) bool { return strings.HasSuffix(job.HTMLURL, c.URL) }); i >= 0 {
			api.SetHTTPClient(g.logs)
			log, _, err := api.GetRepoActionJobLogs(g.owner, g.name, jobs.Jobs[i].ID)
			return log, classify(err)
		}
	}
	return nil, nil
}

func (g *gitea) SetStatus(ctx context.Context, commit string, s Status) error {
	_, _, err := g.api(ctx).CreateStatus(g.owner, g.name, commit, sdk.CreateStatusOption{Context: s.Name, State: sdk.StatusState(s.Result), Description: plain.Line(s.Summary, summaryWidth)})
	return classify(err)
}

// remarks come in one piece: this list has no pages.
func (g *gitea) remarks(ctx context.Context, number int) (remarks []remark, _ error) {
	all, _, err := g.api(ctx).ListIssueComments(g.owner, g.name, int64(number), sdk.ListIssueCommentOptions{ListOptions: sdk.ListOptions{Page: -1}})
	if err != nil {
		return nil, classify(err)
	}
	for _, c := range all {
		// The user of Actions has an id below that of the deleted ones, which is -1.
		remarks = append(remarks, remark{id: c.ID, bot: c.Poster != nil && c.Poster.ID < -1, Comment: Comment{
			ID: fmt.Sprint("comment-", c.ID), URL: c.HTMLURL, Author: login(c.Poster), Body: c.Body, At: c.Created,
		}})
	}
	return remarks, nil
}

func (g *gitea) Comments(ctx context.Context, number int) ([]Comment, error) {
	remarks, err := g.remarks(ctx, number)
	if err != nil {
		return nil, err
	}
	reviews, err := pages(func(page sdk.ListOptions) ([]*sdk.PullReview, *sdk.Response, error) {
		return g.api(ctx).ListPullReviews(g.owner, g.name, int64(number), sdk.ListPullReviewsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, err
	}
	var said []Comment
	for _, r := range reviews {
		if r.State == sdk.ReviewStatePending || r.Dismissed {
			continue
		}
		var lines []*sdk.PullReviewComment
		if r.CodeCommentsCount > 0 {
			if lines, _, err = g.api(ctx).ListPullReviewComments(g.owner, g.name, int64(number), r.ID); err != nil {
				return nil, classify(err)
			}
		}
		said = append(said, giteaReview(r, lines)...)
	}
	return conversation(remarks, said), nil
}

func giteaReview(r *sdk.PullReview, lines []*sdk.PullReviewComment) []Comment {
	said := []Comment{{
		ID: fmt.Sprint("review-", r.ID), URL: r.HTMLURL, Author: login(r.Reviewer), Body: r.Body, At: r.Submitted,
		Verdict: map[sdk.ReviewStateType]Verdict{sdk.ReviewStateApproved: Approved, sdk.ReviewStateRequestChanges: ChangesRequested}[r.State],
	}}
	slices.SortFunc(lines, func(a, b *sdk.PullReviewComment) int { return cmp.Compare(a.ID, b.ID) })
	for _, c := range lines {
		// A reply in a thread belongs to the review that began it, whoever wrote it and when.
		said = append(said, Comment{
			ID: fmt.Sprint("line-", c.ID), URL: c.HTMLURL, Author: login(c.Reviewer), Body: c.Body, At: slices.MaxFunc([]time.Time{c.Created, r.Submitted}, time.Time.Compare),
			Path: c.Path, Line: int(cmp.Or(c.LineNum, c.OldLineNum)), Hunk: c.DiffHunk,
		})
	}
	return said
}

func (g *gitea) SetNote(ctx context.Context, number int, markdown string) error {
	return setNote(ctx, g, number, markdown)
}

func (g *gitea) addRemark(ctx context.Context, number int, text string) error {
	_, _, err := g.api(ctx).CreateIssueComment(g.owner, g.name, int64(number), sdk.CreateIssueCommentOption{Body: text})
	return classify(err)
}

func (g *gitea) editRemark(ctx context.Context, id int64, text string) error {
	_, _, err := g.api(ctx).EditIssueComment(g.owner, g.name, id, sdk.EditIssueCommentOption{Body: text})
	return classify(err)
}
