package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

func (g *gitHub) pullJSON(p *issue) Object {
	if !p.closed {
		p.commit = cmp.Or(g.tip(p.head), p.commit)
		if g.tip(p.base) == "" { // GitHub retargets only if the merge itself deletes the base
			p.closed, p.ended = true, new(g.now)
		}
	}
	repo := Object{"id": 1}
	return Object{
		"number": p.number, "node_id": fmt.Sprint("PR_", p.number), "html_url": g.page("/pull/%d", p.number), "user": person(p.author),
		"title": p.title, "body": p.body, "state": p.state(), "draft": p.draft, "merged_at": p.merged, "closed_at": p.ended,
		"head": Object{"ref": p.head, "sha": p.commit, "repo": repo}, "base": Object{"ref": p.base, "repo": repo},
	}
}

func (g *gitHub) getPull(_ call, p *issue) (int, any) { return http.StatusOK, g.pullJSON(p) }

func (g *gitHub) listPulls(c call) (int, any) {
	var all []Object
	for _, p := range slices.Backward(g.issues) {
		// GitHub ignores a head that names no owner.
		_, head, _ := strings.Cut(c.FormValue("head"), ":")
		if state := cmp.Or(c.FormValue("state"), "open"); p.head != "" && cmp.Or(head, p.head) == p.head && (state == "all" || state == p.state()) {
			all = append(all, g.pullJSON(p))
		}
	}
	return http.StatusOK, paged(c, all)
}

func (g *gitHub) openPull(c call) (int, any) {
	head, base := c.body.Get("head").Str, c.body.Get("base").Str
	switch ahead := g.git("rev-list", "--count", base+".."+head); {
	case ahead == "" || ahead == "0":
		return invalid(fmt.Sprintf("No commits between %s and %s", base, head))
	case utf8.RuneCountInString(c.body.Get("body").Str) > 65536:
		return invalid("body is too long")
	case slices.ContainsFunc(g.issues, func(p *issue) bool { return p.head == head && p.base == base && !p.closed }):
		return invalid("A pull request already exists for " + head)
	}
	p := g.add(c)
	p.head, p.base, p.draft = head, base, c.body.Get("draft").Bool()
	return http.StatusCreated, g.pullJSON(p)
}

func (g *gitHub) editPull(c call, p *issue) (int, any) {
	if base := c.body.Get("base"); base.Exists() {
		if g.tip(base.Str) == "" {
			return invalid("Proposed base branch was not found")
		}
		p.base = base.Str
	}
	g.pullJSON(p) // its head stays as it is when it closes
	g.editIssue(c, p)
	return g.getPull(c, p)
}

func (g *gitHub) merge(c call, p *issue) (int, any) {
	g.pullJSON(p)
	tree := g.git("merge-tree", "--write-tree", p.base, p.commit)
	if p.closed || p.draft || tree == "" {
		return problem(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	}
	commit := p.base
	switch c.body.Get("merge_method").Str {
	case "squash":
		commit = g.git("commit-tree", "-p", p.base, "-m", p.title, tree)
	case "rebase":
		for picked := range strings.FieldsSeq(g.git("rev-list", "--reverse", p.base+".."+p.commit)) {
			commit = g.git("commit-tree", "-p", commit, "-m", "Pick "+picked, g.git("merge-tree", "--write-tree", p.base, picked))
		}
	default:
		commit = g.git("commit-tree", "-p", p.base, "-p", p.commit, "-m", "Merge "+p.head, tree)
	}
	g.git("update-ref", "refs/heads/"+p.base, commit)
	p.closed, p.merged, p.ended = true, new(g.now), new(g.now)
	for _, found := range regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+)`).FindAllStringSubmatch(p.body, -1) {
		if number, _ := strconv.Atoi(found[1]); p.base == "main" && number > 0 && number <= len(g.issues) {
			g.issues[number-1].closed = true
		}
	}
	return http.StatusOK, Object{"sha": commit, "merged": true, "message": "Merged by " + c.user}
}

func listReviews(c call, p *issue) (int, any) { return http.StatusOK, paged(c, p.reviews) }

func listRemarks(c call, p *issue) (int, any) { return http.StatusOK, paged(c, p.remarks) }

func (g *gitHub) review(c call, p *issue) (int, any) {
	review := g.said(c, p, c.body.Get("body").Str)
	review["state"] = map[string]string{"": "PENDING", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED"}[c.body.Get("event").Str]
	if review["state"] != "PENDING" {
		review["submitted_at"] = g.now
	}
	p.reviews = append(p.reviews, review)
	for _, line := range c.body.Get("comments").Array() {
		remark, path := g.said(c, p, line.Get("body").Str), line.Get("path").Str
		_, hunk, _ := strings.Cut(g.git("diff", p.base+"..."+p.head, "--", path), "\n@@")
		remark["pull_request_review_id"], remark["path"], remark["line"], remark["diff_hunk"] = review["id"], path, line.Get("line").Int(), "@@"+hunk
		p.remarks = append(p.remarks, remark)
	}
	return http.StatusOK, review
}

func dismiss(c call, p *issue) (int, any) {
	review := withID(p.reviews, c.PathValue("review_id"))
	review["state"] = "DISMISSED"
	return http.StatusOK, review
}
