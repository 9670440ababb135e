package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An issue is a pull request too, if it has a head.
type issue struct {
	number              int
	author, title, body string
	closed              bool
	labels              []string
	opened              time.Time
	// versions are newest first, and there are none before the first edit.
	versions, events, comments []Object

	head, base, commit string
	draft              bool
	merged, ended      *time.Time
	reviews, remarks   []Object
}

func (i *issue) state() string {
	if i.closed {
		return "closed"
	}
	return "open"
}

// on finds the issue or the pull request that a path names.
func (g *gitHub) on(handle func(call, *issue) (int, any)) func(call) (int, any) {
	return func(c call) (int, any) {
		number, _ := strconv.Atoi(c.PathValue("issue_number") + c.PathValue("pull_number"))
		if number < 1 || number > len(g.issues) || c.PathValue("pull_number") != "" && g.issues[number-1].head == "" {
			return problem(http.StatusNotFound, "Not Found")
		}
		return handle(c, g.issues[number-1])
	}
}

func (g *gitHub) add(c call) *issue {
	i := &issue{number: len(g.issues) + 1, author: c.user, title: c.body.Get("title").Str, body: c.body.Get("body").Str, opened: g.now}
	g.issues = append(g.issues, i)
	return i
}

func (g *gitHub) issueJSON(i *issue) Object {
	o := Object{"number": i.number, "html_url": g.page("/issues/%d", i.number), "user": person(i.author), "title": i.title, "body": i.body, "state": i.state()}
	if i.head != "" {
		o["pull_request"] = Object{"html_url": g.page("/pull/%d", i.number)}
	}
	return o
}

func (g *gitHub) openIssue(c call) (int, any) { return http.StatusCreated, g.issueJSON(g.add(c)) }

func (g *gitHub) getIssue(_ call, i *issue) (int, any) { return http.StatusOK, g.issueJSON(i) }

func (g *gitHub) listIssues(c call) (int, any) {
	var all []Object
	for _, i := range slices.Backward(g.issues) {
		wanted := func(label string) bool { return strings.EqualFold(label, c.FormValue("labels")) }
		if !i.closed && slices.ContainsFunc(i.labels, wanted) {
			all = append(all, g.issueJSON(i))
		}
	}
	return http.StatusOK, paged(c, all)
}

func (g *gitHub) happen(c call, i *issue, event, key string, detail Object) {
	i.events = append(i.events, Object{"id": g.id(), "event": event, "actor": person(c.user), "created_at": g.now, key: detail})
}

func (g *gitHub) editIssue(c call, i *issue) (int, any) {
	if title := c.body.Get("title"); title.Exists() && title.Str != i.title {
		g.happen(c, i, "renamed", "rename", Object{"from": i.title, "to": title.Str})
		i.title = title.Str
	}
	if body := c.body.Get("body"); body.Exists() && body.Str != i.body {
		if i.versions == nil {
			i.versions = []Object{{"editedAt": i.opened, "diff": i.body}}
		}
		i.body, i.versions = body.Str, slices.Insert(i.versions, 0, Object{"editedAt": g.now, "diff": body.Str})
	}
	if state := c.body.Get("state"); state.Exists() {
		if i.closed, i.ended = state.Str == "closed", nil; i.closed {
			i.ended = new(g.now)
		}
	}
	return g.getIssue(c, i)
}

func listEvents(c call, i *issue) (int, any) { return http.StatusOK, paged(c, i.events) }

func (g *gitHub) label(c call, i *issue) (int, any) {
	for _, label := range c.body.Get("labels").Array() {
		i.labels = append(i.labels, label.Str)
		g.happen(c, i, "labeled", "label", Object{"name": label.Str})
	}
	return http.StatusOK, []Object{}
}

func (g *gitHub) unlabel(c call, i *issue) (int, any) {
	for _, label := range i.labels {
		g.happen(c, i, "unlabeled", "label", Object{"name": label})
	}
	i.labels = nil
	return http.StatusNoContent, nil
}

func listComments(c call, i *issue) (int, any) { return http.StatusOK, paged(c, i.comments) }

// said returns what every kind of comment has.
func (g *gitHub) said(c call, i *issue, body string) Object {
	id := g.id()
	return Object{"id": id, "html_url": g.page("/issues/%d#%d", i.number, id), "user": person(c.user), "body": body}
}

func (g *gitHub) comment(c call, i *issue) (int, any) {
	comment := g.said(c, i, c.body.Get("body").Str)
	comment["created_at"], i.comments = g.now, append(i.comments, comment)
	return http.StatusCreated, comment
}

func withID(all []Object, id string) Object {
	if at := slices.IndexFunc(all, func(o Object) bool { return fmt.Sprint(o["id"]) == id }); at >= 0 {
		return all[at]
	}
	return nil
}

func (g *gitHub) editComment(c call) (int, any) {
	for _, i := range g.issues {
		if comment := withID(i.comments, c.PathValue("comment_id")); comment != nil {
			comment["body"] = c.body.Get("body").Str
			return http.StatusOK, comment
		}
	}
	return problem(http.StatusNotFound, "Not Found")
}

// graphQL knows ralph's three requests by a word of each.
func (g *gitHub) graphQL(c call) (int, any) {
	query, given := c.body.Get("query").Str, c.body.Get("variables")
	number, _ := strconv.Atoi(strings.TrimPrefix(given.Get("id").Str, "PR_") + given.Get("number").Raw)
	if number < 1 || number > len(g.issues) {
		return http.StatusOK, Object{"errors": []Object{{"type": "NOT_FOUND", "message": "Could not resolve to a node"}}}
	}
	data := Object{}
	switch i := g.issues[number-1]; {
	case strings.Contains(query, "userContentEdits"):
		data["repository"] = Object{"issue": Object{"userContentEdits": Object{"nodes": append([]Object{}, i.versions...)}}}
	case strings.Contains(query, "convertPullRequestToDraft"):
		i.draft = true
	case strings.Contains(query, "markPullRequestReadyForReview"):
		i.draft = false
	default:
		g.t.Errorf("the fake GitHub does not know the query %s", query)
	}
	return http.StatusOK, Object{"data": data}
}
