package delivery

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/forgetest"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/view/report"
)

const branch = "ralph/cart"

// A shop is a clone with a route to the fake GitHub, and a claim on the branch.
type shop struct {
	*testing.T
	*Route
	forgetest.Clone
	site *forgetest.Site
}

func newShop(t *testing.T, before string) *shop {
	site := forgetest.GitHub(t)
	t.Setenv(site.TokenVar, site.Token)
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	s := &shop{T: t, Clone: site.Seed(), site: site}
	s.Sh(before)
	s.Route = testkit.Must(s.connect(hats.Forge{Kind: site.Kind}))
	testkit.Check(t, s.Claim(t.Context(), branch, "main"))
	return s
}

func (s *shop) connect(settings hats.Forge) (*Route, error) {
	return Connect(s.Context(), testkit.Must(git.Open(s.Dir)), settings)
}

func proved(head string) Work {
	return Work{Branch: branch, Base: "main", Report: &report.Report{Prompt: "# A cart"}, Proof: queue.Proof{Head: head, Level: job.Proved, Summary: "proved"}}
}

func (s *shop) deliver(head string) forge.Pull {
	s.Helper()
	pull, err := s.Deliver(s.Context(), proved(head))
	testkit.Check(s.T, err)
	return pull
}

func (s *shop) refuses(w Work, want string) {
	s.Helper()
	before := s.Sh("git ls-remote $OWNER")
	if _, err := s.Deliver(s.Context(), w); err == nil || !strings.Contains(err.Error(), want) || forge.IsUnavailable(err) {
		s.Errorf("got %v, want %q", err, want)
	}
	if after := s.Sh("git ls-remote $OWNER"); after != before {
		s.Errorf("the remote has changed:\n%s", after)
	}
}

func (s *shop) wantTip(want string) {
	s.Helper()
	if got := s.Sh("git ls-remote $OWNER " + branch + " | cut -f1"); got != want {
		s.Errorf("the remote has %q, want %q", got, want)
	}
}

// The forge does each write, and its answer is lost: which is also what a KILL does.
func TestALostAnswerDoublesNothing(t *testing.T) {
	s := newShop(t, "")
	head, lost := s.Commit(branch, "cart.txt"), map[string]*atomic.Bool{"/git-receive-pack": {}, "/statuses/": {}, "/pulls": {}}
	s.site.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		for path, done := range lost {
			if r.Method == http.MethodPost && strings.Contains(r.URL.Path, path) && !done.Swap(true) {
				next.ServeHTTP(httptest.NewRecorder(), r)
				w.WriteHeader(http.StatusBadGateway)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
	for range lost {
		if _, err := s.Deliver(t.Context(), proved(head)); !forge.IsUnavailable(err) {
			t.Fatalf("got %v, want an outage", err)
		}
	}
	s.deliver(head)
	s.wantTip(head)
	if pulls, status := s.site.Pulls(), s.site.Status(head, StatusName); len(pulls) != 1 || status != "success" {
		t.Errorf("the status is %q, and the pull requests are %v", status, pulls)
	}
}

func TestOnlyRalphsOwnCommitsAreOverwritten(t *testing.T) {
	s := newShop(t, "")
	s.Commit(branch, "cart.txt")
	s.deliver(s.Sh("git tag -am Mine v1; git config push.followTags true; git rev-parse HEAD"))
	amended := s.Sh("git commit -q --amend -m Again; git rev-parse HEAD")
	s.deliver(amended)
	s.wantTip(amended)

	theirs := s.Commit("theirs", "fix.txt")
	s.Sh("git push -q $OWNER theirs:" + branch)
	s.refuses(proved(s.Commit(branch, "more.txt")), ErrMoved.Error())
	merged := s.Sh("git merge -q --no-edit " + theirs + "; git rev-parse HEAD")
	s.deliver(merged)
	s.wantTip(merged)

	if refs := s.Sh("git ls-remote --refs $OWNER | cut -f2"); refs != "refs/heads/main\nrefs/heads/"+branch {
		t.Errorf("the remote has:\n%s", refs)
	}
}

func TestALeaseHoldsAgainstAPushMeanwhile(t *testing.T) {
	s := newShop(t, "")
	s.deliver(s.Commit(branch, "cart.txt"))
	theirs := s.Commit("theirs", "fix.txt")
	testkit.Write(t, s.Dir+"/.git/hooks/pre-push", "#!/bin/sh\ngit push -q --no-verify "+s.site.RemoteOf(forgetest.Owner)+" theirs:"+branch, 0o755)
	if _, err := s.Deliver(t.Context(), proved(s.Commit(branch, "more.txt"))); err == nil {
		t.Error("it was delivered")
	}
	s.wantTip(theirs)
}

func TestNoCommitOfTheUsersLeaves(t *testing.T) {
	s := newShop(t, "git branch pushed; git commit -q --allow-empty -m Private")
	s.Sh("git switch -qc " + branch + " pushed")
	s.refuses(proved(s.Sh("git rev-parse HEAD")), ErrEmpty.Error())
	own := s.Commit(branch, "cart.txt")
	mixed := s.Sh("git merge -q --no-edit main; git rev-parse HEAD")
	s.refuses(proved(mixed), "holds 1 commit of yours")
	other := proved(own)
	other.Branch = "main"
	s.refuses(other, "only the branches that it has made")

	// That the user has merged ralph's work at home does not make it theirs.
	s.Sh("git branch home " + own)
	s.deliver(own)
	s.Sh("git push -q $OWNER main main:ralph/taken")
	s.deliver(mixed)
	if err := s.Claim(t.Context(), "ralph/taken", "main"); err == nil {
		t.Error("claimed a branch that the remote had")
	}
}

func TestThePrePushHookIsAskedAndGetsNoToken(t *testing.T) {
	s := newShop(t, "")
	head := s.Commit(branch, "cart.txt")
	testkit.Write(t, s.Dir+"/.git/hooks/pre-push", "#!/bin/sh\n{ echo $1; cat; env | grep -i authorization; } >.git/asked; echo No secrets; test -f .git/allowed\n", 0o755)
	s.refuses(proved(head), "the pre-push hook failed\nNo secrets")
	s.Sh("touch .git/allowed")
	s.deliver(head)
	if got, want := s.Sh("cat .git/asked"), fmt.Sprintf("origin\nrefs/heads/%s %s refs/heads/%[1]s %040[3]d", branch, head, 0); got != want {
		t.Errorf("the hook saw:\n%s\nwant:\n%s", got, want)
	}
}

func TestWhatPeopleDecideStands(t *testing.T) {
	s := newShop(t, "git push -q $OWNER main:next main:later")
	work := proved(s.Commit(branch, "cart.txt"))
	work.Proof.Flaky = []string{"TestCart"}
	first := testkit.Must(s.Deliver(t.Context(), work))
	theirs := forge.Proposal{Base: "next", Title: "Their title", Body: "Their words"}
	testkit.Must(s.Forge.EditPull(t.Context(), first.Number, theirs))
	if again := testkit.Must(s.Deliver(t.Context(), work)); !first.Draft || again.Proposal != theirs {
		t.Errorf("opened %+v, and then left %+v", first, again)
	}
	work.Proof.Head = s.Commit(branch, "more.txt")
	if news := testkit.Must(s.Deliver(t.Context(), work)); news.Title != theirs.Title || news.Base != "next" || !news.Draft || news.Body == theirs.Body {
		t.Errorf("with a new head: %+v", news)
	}
	if work.Base = "later"; testkit.Must(s.Deliver(t.Context(), work)).Base != "later" {
		t.Error("it was not retargeted")
	}
	s.site.Close(first.Number)
	if closed := s.deliver(s.Commit(branch, "late.txt")); closed.State != forge.Closed || len(s.site.Pulls()) != 1 {
		t.Errorf("after it was closed: %+v", closed)
	}
	s.wantTip(work.Proof.Head)
}

func TestATokenFollowsNoEditOfTheSettingsOrTheRemote(t *testing.T) {
	s, other := newShop(t, ""), forgetest.GitHub(t)
	work, usual := proved(s.Commit(branch, "cart.txt")), hats.Forge{Kind: "github"}
	refused := func(err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), "no token was sent") || len(other.Requests()) > 0 {
			t.Errorf("got %v, and the other forge %v", err, other.Requests())
		}
	}
	_, err := s.connect(hats.Forge{Kind: "github", URL: other.URL})
	refused(err)
	for _, edit := range []string{"remote.origin.pushurl " + other.Remote(), "http.proxy " + other.URL, "url." + other.URL + ".insteadOf " + s.site.URL} {
		s.Sh("git config " + edit)
		_, err = s.connect(usual)
		refused(err)
		if !strings.HasPrefix(edit, "remote") { // an open route has its URL
			_, err = s.Deliver(t.Context(), work)
			refused(err)
		}
		s.Sh("git config --unset " + edit)
	}

	s.Sh("git config user.name Other; git config http.postBuffer 500000; git remote add second " + other.Remote())
	testkit.Must(s.connect(usual))
	s.Sh("git remote set-url origin " + other.Remote() + "; rm .git/ralph/forge.json")
	testkit.Must(s.connect(usual))
}

func TestConnectTellsARefusalFromAnOutage(t *testing.T) {
	s := newShop(t, "")
	for token, want := range map[string]string{"expired": "with the token from GH_TOKEN: the forge refused with status 401", s.site.TokenOf(forgetest.Stranger): "may not push"} {
		t.Setenv("GH_TOKEN", token)
		if _, err := s.connect(hats.Forge{Kind: "github"}); err == nil || !strings.Contains(err.Error(), want) || forge.IsUnavailable(err) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for status, later := range map[int]bool{401: false, 403: false, 404: false, 429: true, 503: true} {
		s.site.Intercept(forgetest.Failing(status, ".git/"))
		_, err := s.Fetch(t.Context(), "main")
		if _, said := errors.AsType[*git.CommandError](err); !said || forge.IsUnavailable(err) != later {
			t.Errorf("git meets a %d: %v", status, err)
		}
	}
}
