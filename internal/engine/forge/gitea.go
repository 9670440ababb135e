package forge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/tidwall/gjson"
)

// gitea is a server of Gitea or Forgejo.
type gitea struct {
	clients
	url, owner, name string
}

func openGitea(a Address, token Token) *gitea {
	g := &gitea{clients: newClients(a.URL, token), url: a.URL}
	g.owner, g.name, _ = strings.Cut(a.Repo, "/")
	return g
}

// api makes a client for one call, since a client keeps its context. It checks
// no version: Forgejo counts its own way.
func (g *gitea) api(ctx context.Context) *sdk.Client {
	client, _ := sdk.NewClient(g.url, sdk.SetHTTPClient(g.http), sdk.SetContext(ctx), sdk.SetGiteaVersion(""), sdk.SetUserAgent("ralph"))
	return client
}

func recogniseGitea(ctx context.Context, a Address) error {
	version, _, err := openGitea(a, Token{}).api(ctx).ServerVersion()
	if err == nil && version != "" {
		return nil
	}
	unknown := fmt.Errorf("cannot tell what forge %s is; set `forge: {kind: github}` or `forge: {kind: gitea}` in the settings, and `url` if that is not its front page", a.URL)
	if _, garbled := errors.AsType[*json.SyntaxError](err); !garbled && IsUnavailable(classify(err)) {
		return errors.Join(classify(err), unknown)
	}
	return unknown
}

// pages reads a list until a page is empty. The server may shorten pages, and not
// every list says that there is more.
func pages[T any](list func(sdk.ListOptions) ([]T, *sdk.Response, error)) (all []T, _ error) {
	for page := 1; ; page++ {
		items, _, err := list(sdk.ListOptions{Page: page, PageSize: 50})
		if err != nil {
			return nil, classify(err)
		} else if len(items) == 0 {
			return all, nil
		}
		all = append(all, items...)
	}
}

func login(u *sdk.User) string {
	if u == nil {
		return ""
	}
	return u.UserName
}

func (g *gitea) Repository(ctx context.Context) (Repository, error) {
	repo, _, err := g.api(ctx).GetRepo(g.owner, g.name)
	if err != nil {
		return Repository{}, classify(err)
	}
	return Repository{DefaultBranch: repo.DefaultBranch, ReadOnly: repo.Archived || repo.Mirror || repo.Permissions != nil && !repo.Permissions.Push}, nil
}

func writes(mode sdk.AccessMode) bool {
	return mode == sdk.AccessModeWrite || mode == sdk.AccessModeAdmin || mode == sdk.AccessModeOwner
}

func (g *gitea) MayWrite(ctx context.Context, user string) (bool, error) {
	if user == "" {
		return false, nil
	}
	level, _, err := g.api(ctx).CollaboratorPermission(g.owner, g.name, user)
	switch {
	case errors.Is(err, ErrNotFound):
		return false, nil
	case refusedWith(err, http.StatusForbidden):
		return g.mayBeAssigned(ctx, user)
	case err != nil:
		return false, classify(err)
	}
	return level != nil && writes(level.Permission), nil
}

// mayBeAssigned is for a token that is no admin's, and so may not ask about others.
// Assignees are those who can write, and the members of teams that only read.
func (g *gitea) mayBeAssigned(ctx context.Context, user string) (bool, error) {
	assignees, _, err := g.api(ctx).GetAssignees(g.owner, g.name)
	if err != nil || !slices.ContainsFunc(assignees, func(u *sdk.User) bool { return strings.EqualFold(login(u), user) }) {
		return false, classify(err)
	}
	teams, _, err := g.api(ctx).GetRepoTeams(g.owner, g.name)
	if err != nil && !refusedWith(err, http.StatusMethodNotAllowed) { // a person's repository has none
		return false, classify(err)
	}
	if slices.ContainsFunc(teams, func(t *sdk.Team) bool {
		return !writes(t.Permission) && !writes(sdk.AccessMode(t.UnitsMap["repo.code"]))
	}) {
		return false, &RefusedError{Status: http.StatusForbidden, Message: "only an admin of the repository may ask who can write to it; give ralph an admin's token"}
	}
	return true, nil
}

func (g *gitea) issue(ctx context.Context, number int) (*sdk.Issue, error) {
	issue, _, err := g.api(ctx).GetIssue(g.owner, g.name, int64(number))
	if err == nil && issue.PullRequest != nil {
		return nil, ErrNotFound
	}
	return issue, classify(err)
}

func (g *gitea) Issue(ctx context.Context, number int) (Issue, error) {
	issue, err := g.issue(ctx, number)
	if err != nil {
		return Issue{}, err
	}
	return giteaIssue(issue), nil
}

func giteaIssue(i *sdk.Issue) Issue {
	return Issue{Number: int(i.Index), URL: i.HTMLURL, Author: login(i.Poster), Title: i.Title, Body: i.Body, Open: i.State == sdk.StateOpen}
}

// Labelled sifts the issues itself, since Gitea ignores a label that it does not know.
func (g *gitea) Labelled(ctx context.Context, label string) (issues []Issue, _ error) {
	all, err := pages(func(page sdk.ListOptions) ([]*sdk.Issue, *sdk.Response, error) {
		return g.api(ctx).ListRepoIssues(g.owner, g.name, sdk.ListIssueOption{ListOptions: page, State: sdk.StateOpen, Type: sdk.IssueTypeIssue, Labels: []string{label}})
	})
	for _, issue := range all {
		if slices.ContainsFunc(issue.Labels, func(l *sdk.Label) bool { return strings.EqualFold(l.Name, label) }) {
			issues = append(issues, giteaIssue(issue))
		}
	}
	return oldestFirst(issues), err
}

// AsLabelled has no old text to go by: Gitea's API says only when an issue was last
// touched, if only by a comment. So a touched issue is taken as it is now where
// nobody without write access can have edited it, or nobody has.
func (g *gitea) AsLabelled(ctx context.Context, number int, label string) (Labelling, error) {
	issue, err := g.issue(ctx, number)
	if err != nil {
		return Labelling{}, err
	}
	history, err := g.history(ctx, number)
	if err != nil {
		return Labelling{}, err
	}
	l, err := labelling(giteaIssue(issue), label, history)
	if err != nil || !issue.Updated.After(l.At) {
		return l, err
	}
	if trusted, err := g.MayWrite(ctx, l.Author); err != nil || trusted {
		return l, err
	}
	if never, err := g.neverEdited(ctx, number); err != nil || never {
		return l, err
	}
	return Labelling{}, ErrEdited
}

// neverEdited asks what the issue's web page does, which only a public repository answers.
func (g *gitea) neverEdited(ctx context.Context, number int) (bool, error) {
	body, err := download(ctx, g.http, fmt.Sprintf("%s/%s/%s/issues/%d/content-history/overview", g.url, g.owner, g.name, number))
	if IsUnavailable(err) {
		return false, err
	}
	edits := gjson.GetBytes(body, "editedHistoryCountMap")
	return edits.IsObject() && !edits.Get("0").Exists(), nil
}

// history goes around the SDK, which expects a list of labels where the server sends one.
func (g *gitea) history(ctx context.Context, number int) ([]event, error) {
	return pages(func(page sdk.ListOptions) (events []event, _ *sdk.Response, err error) {
		var steps []struct {
			User     *sdk.User
			Created  time.Time `json:"created_at"`
			Label    sdk.Label
			Body     string
			OldTitle string `json:"old_title"`
		}
		body, err := download(ctx, g.http, fmt.Sprintf("%s/api/v1/repos/%s/%s/issues/%d/timeline?page=%d&limit=%d", g.url, g.owner, g.name, number, page.Page, page.PageSize))
		if err == nil {
			err = json.Unmarshal(body, &steps)
		}
		for _, s := range steps {
			events = append(events, event{by: login(s.User), at: s.Created, label: s.Label.Name, added: s.Body == "1", oldTitle: s.OldTitle})
		}
		return events, nil, err
	})
}
