package forge

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ralph/ralph/internal/dev/forgetest"
	"github.com/ralph/ralph/internal/dev/testkit"
)

const owner, bot, stranger = forgetest.Owner, forgetest.Bot, forgetest.Stranger

// A stage is a forge as ralph sees it, and as its people do.
type stage struct {
	*testing.T
	Forge
	site *forgetest.Site
}

func stageOf(t *testing.T, site *forgetest.Site, token string) stage {
	return stage{t, New(Address{site.Kind, site.URL, site.Repo}, NewToken("the test", token)), site}
}

func (s stage) equal(got, want any, ignored ...cmp.Option) {
	s.Helper()
	if diff := cmp.Diff(want, got, append(ignored, cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(Check{}), cmpopts.IgnoreFields(Pull{}, "Ended"))...); diff != "" {
		s.Errorf("(-want +got)\n%s", diff)
	}
}

func (s stage) fails(err, want error) {
	s.Helper()
	if !errors.Is(err, want) || IsUnavailable(err) {
		s.Errorf("got %v, want %v", err, want)
	}
}

// TestConformance holds both forges to one account.
func TestConformance(t *testing.T) {
	suite := map[string]func(stage){
		"access": access, "issues": issues, "labelling": labellings, "note": note, "trouble": trouble,
		"pulls": func(s stage) {
			clone := s.site.Seed()
			head := clone.Commit("ralph/one", "one.txt")
			clone.Commit("ralph/two", "two.txt")
			clone.Sh("git push -q $OWNER ralph/one ralph/two")
			checks(s, head)
			pulls(s, head)
		},
	}
	run := func(t *testing.T, site func(testing.TB) *forgetest.Site) {
		for name, test := range suite {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				site := site(t)
				test(stageOf(t, site, site.Token))
			})
		}
	}
	t.Run("github", func(t *testing.T) { run(t, forgetest.GitHub) })
	t.Run("gitea", func(t *testing.T) {
		server := forgetest.StartGitea(t)
		run(t, server.Site)
		t.Run("actions", func(t *testing.T) {
			t.Parallel()
			giteaActions(t, server.Site(t))
		})
	})
}

// giteaActions has no runner. The server makes the jobs, and the test stands in for their logs.
func giteaActions(t *testing.T, site *forgetest.Site) {
	clone, s := site.Seed(), stageOf(t, site, site.TokenOf(owner))
	const job = `{runs-on: any, steps: [{run: make}]}`
	testkit.Write(t, clone.Dir+"/.gitea/workflows/ci.yml", "name: CI\non: push\njobs: {one: "+job+", two: "+job+"}\n", 0o644)
	head := clone.Commit("main", "code.txt")
	clone.Sh("git push -q $OWNER main")
	site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if _, job, _ := strings.Cut(r.URL.Path, "/actions/"); strings.HasSuffix(job, "/logs") {
			fmt.Fprint(w, site.Call(owner, "GET actions/"+strings.TrimSuffix(job, "/logs"), nil).Get("name"))
		} else {
			forge.ServeHTTP(w, r)
		}
	})
	var checks []Check
	for deadline := time.Now().Add(time.Minute); len(checks) < 2 && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		checks = testkit.Must(s.Checks(t.Context(), head))
	}
	var logs []string
	for _, c := range checks {
		logs = append(logs, c.Name+": "+testkit.Must(s.Log(t.Context(), c)))
	}
	s.equal(logs, []string{"CI / one: one", "CI / two: two"})

	site.SetStatus(head, "CI / one (push)", "failure", giteaCancelled)
	s.equal(testkit.Must(s.Checks(t.Context(), head)), checks[1:])
}

func access(s stage) {
	ctx := s.Context()
	s.equal(testkit.Must(s.Repository(ctx)), Repository{DefaultBranch: "main"})
	s.equal(testkit.Must(stageOf(s.T, s.site, s.site.TokenOf(stranger)).Repository(ctx)).ReadOnly, true)
	for _, asker := range []string{bot, owner} {
		for user, want := range map[string]bool{owner: true, bot: true, stranger: false, "nobody-at-all": false, "": false} {
			if got, err := stageOf(s.T, s.site, s.site.TokenOf(asker)).MayWrite(ctx, user); got != want || err != nil {
				s.Errorf("%s asks whether %q may write: %v, %v", asker, user, got, err)
			}
		}
	}
	if _, err := stageOf(s.T, s.site, "expired").Repository(ctx); !refusedWith(err, http.StatusUnauthorized) {
		s.Errorf("with a bad token: %v", err)
	}
	_, err := New(Address{s.site.Kind, s.site.URL, owner + "/other"}, NewToken("", s.site.Token)).Repository(ctx)
	s.fails(err, ErrNotFound)
}

func issues(s stage) {
	ctx := s.Context()
	for n := 1; n <= 6; n++ {
		if s.site.OpenIssue(stranger, fmt.Sprint("Wish ", n), "Café\n\n- [ ] soon"); n != 2 {
			s.site.Label(n, "for ralph")
		}
	}
	s.site.Call(owner, "PATCH issues/4", forgetest.Object{"state": "closed"})
	var numbers []int
	for _, issue := range testkit.Must(s.Labelled(ctx, "for ralph")) {
		numbers = append(numbers, issue.Number)
	}
	s.equal(numbers, []int{1, 3, 5, 6})
	s.equal(testkit.Must(s.Labelled(ctx, "no such label")), []Issue{})
	issue := testkit.Must(s.Issue(ctx, 4))
	s.equal(issue, Issue{Number: 4, URL: issue.URL, Author: stranger, Title: "Wish 4", Body: "Café\n\n- [ ] soon"})
	s.equal(strings.HasSuffix(issue.URL, s.site.Repo+"/issues/4"), true)
	_, err := s.Issue(ctx, 99)
	s.fails(err, ErrNotFound)
}

func labellings(s stage) {
	ctx := s.Context()
	read := func(number int) string {
		l, err := s.AsLabelled(ctx, number, "ralph")
		if errors.Is(err, ErrEdited) {
			return "edited"
		}
		testkit.Check(s.T, err)
		return l.By + ": " + l.Title + ": " + l.Body
	}
	theirs, ours := s.site.OpenIssue(stranger, "Draft", "first"), s.site.OpenIssue(owner, "Ours", "draft")
	untouched := s.site.OpenIssue(stranger, "Plain", "text")
	s.site.EditIssue(owner, ours, "Ours", "text")
	for _, title := range []string{"Second", "Third", "Fourth", "Wish"} {
		s.site.EditIssue(stranger, theirs, title, "as read")
	}
	_, err := s.AsLabelled(ctx, theirs, "ralph")
	s.fails(err, ErrNotFound)
	s.site.NextSecond()
	s.site.Label(theirs, "ralph")
	s.site.Label(ours, "ralph")
	s.site.Label(untouched, "ralph")
	s.equal(read(theirs), "owner: Wish: as read")

	s.site.NextSecond()
	s.site.EditIssue(stranger, theirs, "Swapped", "swapped")
	s.site.Comment(stranger, theirs, "This comment must not hide the edit.")
	s.site.Comment(stranger, ours, "Nor is this one an edit.")
	s.site.Comment(stranger, untouched, "Nor this.")
	s.equal(read(untouched), "owner: Plain: text")
	s.equal(read(theirs), map[string]string{GitHub: "owner: Wish: as read", Gitea: "edited"}[s.site.Kind])
	s.equal(read(ours), "owner: Ours: text")

	s.site.Unlabel(theirs)
	_, err = s.AsLabelled(ctx, theirs, "ralph")
	s.fails(err, ErrNotFound)
	s.site.NextSecond()
	s.site.Label(theirs, "ralph")
	s.equal(read(theirs), "owner: Swapped: swapped")
}

func note(s stage) {
	n := s.site.OpenIssue(owner, "Wish", "")
	said := []string{noteMark + "A forgery", "One", "Two", "Three"}
	for _, text := range said {
		s.site.Comment(stranger, n, text)
	}
	for _, text := range []string{"Begun", "Done\n"} {
		testkit.Check(s.T, s.SetNote(s.Context(), n, text))
	}
	before := len(s.site.Requests())
	testkit.Check(s.T, stageOf(s.T, s.site, s.site.Token).SetNote(s.Context(), n, "Done\n"))
	s.equal(s.site.Comments(n), append(said, noteMark+"Done"))
	for _, request := range s.site.Requests()[before:] {
		if !strings.HasPrefix(request, "GET") {
			s.Errorf("the same note again made the request %s", request)
		}
	}
}

func checks(s stage, head string) {
	ctx := s.Context()
	s.equal(testkit.Must(s.Checks(ctx, head)), []Check{})
	s.site.SetStatus(head, "ci/test", "failure", "2 fail")
	first := testkit.Must(s.Checks(ctx, head))[0]
	s.equal(testkit.Must(s.Log(ctx, first)), "")
	for _, status := range [][2]string{{"ci/test", "error"}, {"ci/lint", "failure"}, {"ci/lint", "success"}, {"ci/docs", "pending"}} {
		s.site.SetStatus(head, status[0], status[1], "")
	}
	testkit.Check(s.T, s.SetStatus(ctx, head, Status{"ralph/proof", Passed, "🎉\n" + strings.Repeat("long ", 100)}))
	var results []string
	all := testkit.Must(s.Checks(ctx, head))
	for _, c := range all {
		results = append(results, c.Name+" "+string(c.Result))
	}
	s.equal(results, []string{"ci/docs pending", "ci/lint success", "ci/test failure", "ralph/proof success"})
	s.equal(first.Summary, "2 fail")
}

func pulls(s stage, head string) {
	ctx := s.Context()
	_, err := s.FindPull(ctx, "ralph/one")
	s.fails(err, ErrNotFound)
	issue := s.site.OpenIssue(owner, "Wish", "")
	proposal := Proposal{Base: "main", Title: "One", Body: fmt.Sprint("Closes #", issue), Draft: true}
	one := testkit.Must(s.OpenPull(ctx, "ralph/one", proposal))
	s.equal(one, Pull{Proposal: proposal, Number: 2, URL: one.URL, State: Open, Branch: "ralph/one", Head: head})
	if _, err := s.OpenPull(ctx, "ralph/one", proposal); err == nil || IsUnavailable(err) {
		s.Errorf("a second pull request for a branch: %v", err)
	}
	_, err = s.Issue(ctx, one.Number)
	s.fails(err, ErrNotFound)
	two := testkit.Must(s.OpenPull(ctx, "ralph/two", Proposal{Base: "ralph/one", Title: "Two"}))
	s.equal(testkit.Must(s.FindPull(ctx, "ralph/one")), one)
	comments(s, one.Number)

	one.Title, one.Draft = "The first", false
	s.equal(testkit.Must(s.EditPull(ctx, one.Number, one.Proposal)), one)
	s.site.Merge(one.Number)
	one.State = Merged
	s.equal(testkit.Must(s.FindPull(ctx, "ralph/one")), one)
	s.equal(testkit.Must(s.Issue(ctx, issue)).Open, false)

	two.Proposal = Proposal{Base: "main", Title: "Two", Body: "Retargeted", Draft: true}
	testkit.Must(s.EditPull(ctx, two.Number, two.Proposal))
	s.site.Close(two.Number)
	two.State = Closed
	closed, merged := testkit.Must(s.Pull(ctx, two.Number)), testkit.Must(s.Pull(ctx, one.Number))
	s.equal(closed, two)
	s.equal(merged.Ended.IsZero() || closed.Ended.Before(merged.Ended), false)
	again := testkit.Must(s.OpenPull(ctx, "ralph/two", two.Proposal))
	s.equal(testkit.Must(s.FindPull(ctx, "ralph/two")).Number, again.Number)
}

func comments(s stage, n int) {
	s.site.Comment(stranger, n, "Nice")
	testkit.Check(s.T, s.SetNote(s.Context(), n, "Proved"))
	s.site.Dismiss(n, s.site.Review(stranger, n, "REQUEST_CHANGES", "Dismissed"))
	s.site.Review(owner, n, "COMMENT", "", forgetest.Remark{Path: "one.txt", Line: 1, Body: "Why?"})
	s.site.Review(owner, n, "REQUEST_CHANGES", "Not yet")
	s.site.Review(owner, n, "APPROVE", "")
	s.site.Review(bot, n, "", "Not sent", forgetest.Remark{Path: "one.txt", Line: 1, Body: "Not sent"})
	all := testkit.Must(s.Comments(s.Context(), n))
	s.equal(all[:2], []Comment{{Author: stranger, Body: "Nice"}, {Author: owner, Body: "Why?", Path: "one.txt", Line: 1}},
		cmpopts.IgnoreFields(Comment{}, "ID", "URL", "At", "Hunk"))
	s.equal(strings.Contains(all[1].Hunk, "+line"), true)
	s.equal(all[len(all)-1].Verdict, Approved)
	ids := map[string]bool{}
	for _, c := range all {
		if ids[c.ID] || c.At.IsZero() || c.Body == "Dismissed" || c.Body == "Not sent" {
			s.Errorf("listed %+v", c)
		}
		ids[c.ID] = true
	}
}

// trouble makes every call meet every kind of failure.
func trouble(s stage) {
	reset := time.Now().Add(time.Hour).Truncate(time.Second)
	answer := func(status int, body string, header ...string) forgetest.Interceptor {
		return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			for i := 0; i < len(header); i += 2 {
				w.Header().Set(header[i], header[i+1])
			}
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	for name, c := range map[string]struct {
		forgetest.Interceptor
		later, timed bool
	}{
		"down":            {answer(502, "<html>Bad gateway"), true, false},
		"a proxy's page":  {answer(200, "<html>Sign in"), true, false},
		"cut off":         {func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }, true, false},
		"too many":        {answer(429, "", "Retry-After", "30"), true, true},
		"limit used up":   {answer(403, "{}", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", fmt.Sprint(reset.Unix())), true, true},
		"secondary limit": {answer(403, `{"message": "You have exceeded a secondary rate limit"}`), true, true},
		"bad token":       {answer(401, `{"message": "no such token: `+s.site.Token+`"}`, "X-RateLimit-Remaining", "59"), false, false},
	} {
		s.site.Intercept(c.Interceptor)
		before := len(s.site.Requests())
		for call, err := range everyCall(stageOf(s.T, s.site, s.site.Token)) {
			unavailable, later := errors.AsType[*UnavailableError](err)
			if err == nil || later != c.later || later && unavailable.Until.IsZero() == c.timed || strings.Contains(err.Error(), s.site.Token) {
				s.Errorf("%s: %s: %v", name, call, err)
			}
		}
		if asked := len(s.site.Requests()) - before; c.timed && asked != 1 {
			s.Errorf("%s: %d requests, though the first was told to wait", name, asked)
		}
	}
}

func everyCall(s stage) map[string]error {
	ctx, p := s.Context(), Proposal{Base: "main", Title: "Title"}
	return map[string]error{
		"Repository": second(s.Repository(ctx)), "MayWrite": second(s.MayWrite(ctx, owner)), "Issue": second(s.Issue(ctx, 1)),
		"Labelled": second(s.Labelled(ctx, "ralph")), "AsLabelled": second(s.AsLabelled(ctx, 1, "ralph")),
		"FindPull": second(s.FindPull(ctx, "b")), "Pull": second(s.Pull(ctx, 1)), "OpenPull": second(s.OpenPull(ctx, "b", p)),
		"EditPull": second(s.EditPull(ctx, 1, p)), "Checks": second(s.Checks(ctx, "abc")), "SetStatus": s.SetStatus(ctx, "abc", Status{}),
		"Comments": second(s.Comments(ctx, 1)), "SetNote": s.SetNote(ctx, 1, "text"),
	}
}

func second[T any](_ T, err error) error { return err }
