package forge

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/tidwall/gjson"
)

// gitHub is github.com, or an Enterprise server.
type gitHub struct {
	clients
	rest, graphQL string
	owner, name   string
}

func openGitHub(a Address, token Token) *gitHub {
	g := &gitHub{}
	g.rest, g.graphQL = gitHubAPI(a.URL)
	g.clients = newClients(g.rest, token)
	g.owner, g.name, _ = strings.Cut(a.Repo, "/")
	return g
}

// api makes a client for one call. As a field it would be within reach of
// reflection, and the linker would keep megabytes of its methods.
func (g *gitHub) api() *github.Client {
	client, _ := github.NewClient(github.WithHTTPClient(g.http), github.WithURLs(&g.rest, nil), github.WithUserAgent("ralph"), github.WithDisableRateLimitCheck())
	return client
}

func gitHubAPI(site string) (rest, graphQL string) {
	host := strings.TrimPrefix(strings.TrimPrefix(site, "https://"), "api.")
	if host == "github.com" || strings.HasSuffix(host, ".ghe.com") && !strings.Contains(host, "/") {
		return "https://api." + host + "/", "https://api." + host + "/graphql"
	}
	site = strings.TrimSuffix(site, "/api/v3")
	return site + "/api/v3/", site + "/api/graphql"
}

func fullPages() github.ListOptions { return github.ListOptions{PerPage: 100} }

// gather reads all the pages of a list.
func gather[T any](list iter.Seq2[T, error]) (all []T, _ error) {
	for item, err := range list {
		if err != nil {
			return nil, classify(err)
		}
		all = append(all, item)
	}
	return all, nil
}

// query is for the two things that only GraphQL does: drafts, and an issue's old text.
func (g *gitHub) query(ctx context.Context, text string, variables map[string]any) (gjson.Result, error) {
	req, err := g.api().NewRequest(ctx, http.MethodPost, g.graphQL, map[string]any{"query": text, "variables": variables})
	if err != nil {
		return gjson.Result{}, err
	}
	var body strings.Builder
	resp, err := g.api().Do(req, &body)
	if err != nil {
		return gjson.Result{}, classify(err)
	}
	answer := gjson.Parse(body.String())
	kind, message := answer.Get("errors.0.type").Str, answer.Get("errors.0.message").Str
	switch {
	case strings.HasPrefix(kind, "RATE_LIMIT"):
		return answer, &UnavailableError{Until: resumption(resp.Header), Cause: errors.New(message)}
	case kind != "":
		return answer, &RefusedError{Status: http.StatusUnprocessableEntity, Message: message}
	case message != "" || !answer.Get("data").IsObject():
		return answer, &UnavailableError{Cause: fmt.Errorf("GraphQL gave no answer: %s", message)}
	}
	return answer.Get("data"), nil
}

func (g *gitHub) Repository(ctx context.Context) (Repository, error) {
	repo, _, err := g.api().Repositories.Get(ctx, g.owner, g.name)
	// An app's token is told no permissions, or that it may not even pull.
	may := repo.GetPermissions()
	return Repository{DefaultBranch: repo.GetDefaultBranch(), ReadOnly: repo.GetArchived() || may.GetPull() && !may.GetPush()}, classify(err)
}

func (g *gitHub) MayWrite(ctx context.Context, user string) (bool, error) {
	if user == "" {
		return false, nil
	}
	level, _, err := g.api().Repositories.GetPermissionLevel(ctx, g.owner, g.name, url.PathEscape(user))
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return level.GetPermission() == "admin" || level.GetPermission() == "write", classify(err)
}

func (g *gitHub) Issue(ctx context.Context, number int) (Issue, error) {
	issue, _, err := g.api().Issues.Get(ctx, g.owner, g.name, number)
	if err != nil {
		return Issue{}, classify(err)
	} else if issue.IsPullRequest() {
		return Issue{}, ErrNotFound
	}
	return gitHubIssue(issue), nil
}

func gitHubIssue(i *github.Issue) Issue {
	return Issue{Number: i.GetNumber(), URL: i.GetHTMLURL(), Author: i.GetUser().GetLogin(), Title: i.GetTitle(), Body: i.GetBody(), Open: i.GetState() == "open"}
}

func (g *gitHub) Labelled(ctx context.Context, label string) (issues []Issue, _ error) {
	all, err := gather(g.api().Issues.ListByRepoIter(ctx, g.owner, g.name, &github.IssueListByRepoOptions{State: "open", Labels: []string{label}, ListOptions: fullPages()}))
	for _, issue := range all {
		if !issue.IsPullRequest() {
			issues = append(issues, gitHubIssue(issue))
		}
	}
	return oldestFirst(issues), err
}

// AsLabelled reads the issue before its history, so that no edit falls between the two.
func (g *gitHub) AsLabelled(ctx context.Context, number int, label string) (Labelling, error) {
	issue, err := g.Issue(ctx, number)
	if err != nil {
		return Labelling{}, err
	}
	all, err := gather(g.api().Issues.ListIssueEventsIter(ctx, g.owner, g.name, number, new(fullPages())))
	if err != nil {
		return Labelling{}, err
	}
	var events []event
	for _, e := range all {
		events = append(events, event{
			by: e.GetActor().GetLogin(), at: e.GetCreatedAt().Time,
			label: e.GetLabel().GetName(), added: e.GetEvent() == "labeled", oldTitle: e.GetRename().GetFrom(),
		})
	}
	l, err := labelling(issue, label, events)
	if err == nil {
		l.Body, err = g.bodyAt(ctx, issue, l.At)
	}
	return l, err
}

// bodyAt goes by the versions of an issue, which come newest first. Each has the whole text.
func (g *gitHub) bodyAt(ctx context.Context, issue Issue, at time.Time) (string, error) {
	data, err := g.query(ctx, `query($owner: String!, $name: String!, $number: Int!) {
		repository(owner: $owner, name: $name) { issue(number: $number) { userContentEdits(first: 100) { nodes { editedAt diff } } } }
	}`, map[string]any{"owner": g.owner, "name": g.name, "number": issue.Number})
	if err != nil {
		return "", err
	}
	versions := data.Get("repository.issue.userContentEdits.nodes").Array()
	if len(versions) == 0 {
		return issue.Body, nil
	}
	for i, v := range versions {
		edited, text := v.Get("editedAt").Time(), v.Get("diff")
		// Times are in seconds, so only the first version is sure to precede a label of its own second.
		if edited.Before(at) || edited.Equal(at) && i == len(versions)-1 {
			if text.Type == gjson.String {
				return text.Str, nil
			}
			break // its author has deleted that version
		}
	}
	return "", ErrEdited
}
