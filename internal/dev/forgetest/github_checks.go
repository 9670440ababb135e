package forgetest

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

func (g *gitHub) setStatus(c call) (int, any) {
	commit, name, summary := c.PathValue("sha"), c.body.Get("context").Str, c.body.Get("description").Str
	switch {
	case c.user == Stranger:
		return problem(http.StatusNotFound, "Not Found")
	case g.git("cat-file", "-t", commit) != "commit":
		return problem(http.StatusUnprocessableEntity, "No commit found for SHA: "+commit)
	case utf8.RuneCountInString(summary) > 140 || strings.ContainsFunc(summary, func(r rune) bool { return r > 0xFFFF }):
		return invalid("description is too long, or has 4-byte Unicode")
	}
	status := Object{"id": g.id(), "context": name, "state": c.body.Get("state").Str, "description": summary}
	g.statuses[commit] = append(slices.DeleteFunc(g.statuses[commit], func(o Object) bool { return o["context"] == name }), status)
	return http.StatusCreated, status
}

func (g *gitHub) listStatuses(c call) (int, any) {
	all := g.statuses[c.PathValue("ref")]
	return http.StatusOK, Object{"total_count": len(all), "statuses": paged(c, all)}
}

func (g *gitHub) listRuns(c call) (int, any) {
	all := g.runs[c.PathValue("ref")]
	return http.StatusOK, Object{"total_count": len(all), "check_runs": paged(c, all)}
}

// RunJob gives a commit on GitHub a job of Actions. With no conclusion it is
// still running, and with no log that has expired. Each is of a new suite, so it
// is listed beside those of the same name.
func (s *Site) RunJob(commit, name, conclusion, log string) {
	g := s.fake
	g.mu.Lock()
	defer g.mu.Unlock()
	id := g.id()
	run := Object{"id": id, "name": name, "status": "in_progress", "html_url": g.page("/runs/%d", id), "app": Object{"slug": "github-actions"}}
	if conclusion != "" {
		run["status"], run["conclusion"] = "completed", conclusion
	}
	g.runs[commit], g.logTexts[fmt.Sprint("/", id)] = append(g.runs[commit], run), log
}

func (g *gitHub) findLog(c call) (int, any) {
	path := "/" + c.PathValue("job_id")
	if g.logTexts[path] == "" {
		return problem(http.StatusGone, "Gone")
	}
	c.header.Set("Location", g.logs+path+"?signature=secret")
	return http.StatusFound, nil
}

func (g *gitHub) serveLog(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" {
		g.t.Error("a token was sent to the host of the logs")
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	_, _ = io.WriteString(w, g.logTexts[r.URL.Path])
}
