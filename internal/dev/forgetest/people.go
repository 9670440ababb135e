package forgetest

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// OpenIssue returns its number.
func (s *Site) OpenIssue(user, title, body string) int {
	return int(s.Call(user, "POST issues", Object{"title": title, "body": body}).Get("number").Int())
}

// EditIssue changes its title and text.
func (s *Site) EditIssue(user string, number int, title, body string) {
	s.Call(user, at("PATCH issues/%d", number), Object{"title": title, "body": body})
}

// Label is Owner's doing.
func (s *Site) Label(number int, label string) {
	if s.fake == nil && !s.Call(Owner, "GET labels", nil).Get(at("#(name==%q)", label)).Exists() {
		s.Call(Owner, "POST labels", Object{"name": label, "color": "#cccccc"})
	}
	s.Call(Owner, at("POST issues/%d/labels", number), Object{"labels": []string{label}})
}

// Unlabel takes all labels off.
func (s *Site) Unlabel(number int) { s.Call(Owner, at("DELETE issues/%d/labels", number), nil) }

// NextSecond returns once the forge's clock, which counts seconds, has moved on.
// The fake's moves with every request.
func (s *Site) NextSecond() {
	if s.fake == nil {
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + 10*time.Millisecond)))
	}
}

// Comment adds to the conversation of an issue or a pull request.
func (s *Site) Comment(user string, number int, body string) {
	s.Call(user, at("POST issues/%d/comments", number), Object{"body": body})
}

// Comments returns the texts of that conversation.
func (s *Site) Comments(number int) (texts []string) {
	for _, comment := range s.list(at("issues/%d/comments?", number)) {
		texts = append(texts, comment.Get("body").Str)
	}
	return texts
}

// A Remark is on a line of a pull request's new code.
type Remark struct {
	Path string
	Line int
	Body string
}

// Review sends one whose event is APPROVE, REQUEST_CHANGES or COMMENT. With none it stays pending.
func (s *Site) Review(user string, number int, event, body string, remarks ...Remark) (id int64) {
	line := "line"
	if s.fake == nil {
		line, event = "new_position", strings.Replace(event, "APPROVE", "APPROVED", 1)
	}
	comments := []Object{}
	for _, r := range remarks {
		comments = append(comments, Object{"path": r.Path, line: r.Line, "body": r.Body})
	}
	review := Object{"body": body, "comments": comments}
	if event != "" {
		review["event"] = event
	}
	return s.Call(user, at("POST pulls/%d/reviews", number), review).Get("id").Int()
}

// Dismiss sets a review aside.
func (s *Site) Dismiss(number int, review int64) {
	method := http.MethodPut
	if s.fake == nil {
		method = http.MethodPost
	}
	s.Call(Owner, at("%s pulls/%d/reviews/%d/dismissals", method, number, review), Object{"message": "Settled"})
}

// SetStatus is CI's doing. The state is pending, success, failure or error.
func (s *Site) SetStatus(commit, name, state, summary string) {
	s.Call(Owner, "POST statuses/"+commit, Object{"context": name, "state": state, "description": summary})
}

// Status returns the state of a commit's status, or "".
func (s *Site) Status(commit, name string) string {
	status := s.Call(Owner, at("GET commits/%s/status", commit), nil).Get(at("statuses.#(context==%q)", name))
	return status.Get("state").Str + status.Get("status").Str
}

// Pulls lists all the pull requests, in the forge's own JSON, oldest first.
func (s *Site) Pulls() []gjson.Result {
	pulls := s.list("pulls?state=all&")
	slices.Reverse(pulls)
	return pulls
}

// list reads pages until one is empty. Gitea's comments come all at once.
func (s *Site) list(path string) (all []gjson.Result) {
	for page := 1; ; page++ {
		items := s.Call(Owner, at("GET %spage=%d", path, page), nil).Array()
		if len(items) == 0 || len(all) > 0 && items[0].Get("id").Int() == all[0].Get("id").Int() {
			return all
		}
		all = append(all, items...)
	}
}

// Close closes a pull request unmerged.
func (s *Site) Close(number int) {
	s.Call(Owner, at("PATCH pulls/%d", number), Object{"state": "closed"})
}

// MarkReady ends a draft, as a person must before a merge.
func (s *Site) MarkReady(number int) {
	pull := s.Call(Owner, at("GET pulls/%d", number), nil)
	if s.fake == nil {
		s.Call(Owner, at("PATCH pulls/%d", number), Object{"title": strings.TrimPrefix(pull.Get("title").Str, "WIP: ")})
		return
	}
	root, _, _ := strings.Cut(s.api, "/v3/")
	send(http.MethodPost, s.direct+root+"/graphql", s.tokens[Owner], Object{
		"query": "mutation { markPullRequestReadyForReview }", "variables": Object{"id": pull.Get("node_id").Str},
	})
}

// Merge makes a merge commit.
func (s *Site) Merge(number int) {
	s.t.Helper()
	s.MergeBy(number, "merge")
}

// MergeBy takes merge, squash or rebase. Gitea asks for patience while it checks a new head.
func (s *Site) MergeBy(number int, way string) {
	s.t.Helper()
	method, body := http.MethodPut, Object{"merge_method": way}
	if s.fake == nil {
		method, body = http.MethodPost, Object{"Do": way}
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		status, reply := send(method, s.direct+s.api+at("/pulls/%d/merge", number), s.tokens[Owner], body)
		if status == http.StatusOK {
			return
		} else if !strings.Contains(reply.Raw, "try again later") || time.Now().After(deadline) {
			s.t.Fatalf("merging #%d: status %d: %s", number, status, reply)
		}
	}
}
