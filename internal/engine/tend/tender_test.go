package tend

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/forgetest"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/store/job"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/view/report"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"GH_TOKEN": forgetest.GitHubToken, "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1"} {
		os.Setenv(name, value)
	}
	os.Exit(m.Run())
}

// A shop has a tender on the fake GitHub. The test plays the worker and the courier, in the one clone.
type shop struct {
	*testing.T
	*Tender
	forgetest.Clone
	site    *forgetest.Site
	notices []string
}

func newShop(t *testing.T) *shop {
	site := forgetest.GitHub(t)
	s := &shop{T: t, Clone: site.Seed(), site: site}
	repo := testkit.Must(git.Open(s.Dir))
	s.Tender = &Tender{
		Store: stored.Store(t.TempDir()), Repo: repo, MostRounds: 5,
		Route: testkit.Must(delivery.Connect(t.Context(), repo, hats.Forge{Kind: site.Kind})),
		clean: map[git.Merge]bool{}, troubles: map[string]string{},
		notice: func(id, text string) { s.notices = append(s.notices, id+": "+text) },
	}
	return s
}

// open gives an entry a pull request, with a commit for each line that it adds to the README.
func (s *shop) open(id, parent string, lines ...string) (number int) {
	e := stored.Entry{ID: id, Order: stored.Order{Base: "main", After: parent, Stacked: parent != ""}}
	e.Pull = &stored.Pull{Base: e.Onto()}
	testkit.Check(s.T, s.Route.Claim(s.Context(), e.Branch(), e.Onto()))
	e.From = s.Sh("git switch -qc " + e.Branch() + " " + e.Onto() + "; git rev-parse HEAD")
	s.Sh("for line in " + strings.Join(lines, " ") + "; do echo $line >>README.md; git commit -qam $line; done")
	testkit.Check(s.T, s.Store.Update(func(q *stored.Queue) error {
		q.Entries = append(q.Entries, e)
		return nil
	}))
	return s.finish(id)
}

func (s *shop) entry(id string) stored.Entry { return *testkit.Must(s.Store.Read()).Entry(id) }

func (s *shop) edit(id string, change func(*stored.Entry)) {
	testkit.Must(s.Store.UpdateEntry(id, change))
}

// look makes a pass, and sums up an entry.
func (s *shop) look(id, want string) {
	s.Helper()
	s.pass(s.Context())
	e := s.entry(id)
	if got := fmt.Sprint(e.State, ": ", e.Reason, s.notices); !strings.Contains(got, want) {
		s.Fatalf("got %q, want %q", got, want)
	}
}

// prepare begins a round twice, as after a KILL.
func (s *shop) prepare(id string) (err error) {
	s.Sh("git switch -q " + stored.BranchOf(id))
	for i := 0; i < 2 && err == nil; i++ {
		err = Prepare(s.Repo, s.entry(id), func(change func(*stored.Entry)) error {
			s.edit(id, change)
			return nil
		})
	}
	return err
}

// finish takes the branch as proved, and delivers it.
func (s *shop) finish(id string) (number int) {
	s.edit(id, func(e *stored.Entry) {
		e.State, e.Reason, e.Proof = stored.Done, "proved", &stored.Proof{Head: s.Sh("git rev-parse HEAD"), Level: job.Proved}
		queue.EndRound(e, "")
		pull := testkit.Must(s.Route.Deliver(s.Context(), delivery.Work{
			Branch: e.Branch(), Base: e.Pull.Base, Replaces: e.Pull.Replaces, Proof: *e.Proof, Report: &report.Report{Prompt: id},
		}))
		number, e.Pull.Number, e.Pull.Head = pull.Number, pull.Number, pull.Head
	})
	return number
}

// push has a person push by force what a script makes of a branch.
func (s *shop) push(branch, script string) (tip string) {
	return s.Sh("git fetch -q $OWNER " + branch + "; git switch -q --detach FETCH_HEAD; " + script + "; git push -qf $OWNER HEAD:" + branch + "; git rev-parse HEAD")
}

func (s *shop) want(script, want string) {
	s.Helper()
	if got := strings.Join(strings.Fields(s.Sh(script)), " "); got != want {
		s.Errorf("%s: got %q, want %q", script, got, want)
	}
}

func TestAChildFollowsASquashedOrRebasedParentWithNoAgent(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"squash", "rebase"} {
		s := newShop(t)
		parent := s.open("a", "", "cake", "pie")
		s.open("b", "a", "tart")
		s.site.MergeBy(parent, way)
		main := s.push("main", "sed -i.old s/project/shop/ README.md; rm *.old; git commit -qam Rename")
		s.look("a", "done: its pull request was merged[]")
		if way == "rebase" {
			s.push("ralph/b", "git commit -q --allow-empty -m Theirs")
			s.look("b", "somebody has pushed")
			testkit.Check(t, s.prepare("b"))
			s.finish("b")
		}
		s.look("b", "queued: its pull request needs work: main lacks the commit")
		testkit.Check(t, s.prepare("b"))
		if b := s.entry("b"); b.Round().Request != "" || b.From != main {
			t.Errorf("%s: it begins at %s, and its agent is told %q", way, b.From, b.Round().Request)
		}
		s.want("cat README.md; git rev-parse HEAD^2", "A shop cake pie tart "+main)
		s.finish("b")
		s.look("b", "done: proved[]")
		if base := s.site.Pulls()[1].Get("base.ref").Str; base != "main" {
			t.Errorf("%s: it goes into %s", way, base)
		}
	}
}

func TestAChildThatTheForgeClosesGetsANewPullRequest(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	parent, child, unwanted := s.open("a", "", "cake"), s.open("b", "a", "tart"), s.open("c", "a", "mould")
	s.site.Close(unwanted)
	s.site.MergeBy(parent, "squash")
	s.Sh("git push -q $OWNER :ralph/a; git switch -q ralph/b")
	s.look("a", "merged")
	s.look("b", fmt.Sprintf("the forge closed #%d", child))
	s.look("c", "done: its pull request was closed[]")
	s.edit("b", func(e *stored.Entry) { e.Pull.Base = "main" })
	if first, again := s.finish("b"), s.finish("b"); first != unwanted+1 || again != first {
		t.Errorf("it got #%d, and then #%d", first, again)
	}
}

func TestWhatAPersonPushesStands(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.open("a", "", "cake", "pie", "mould")
	takes := func(script string) string {
		t.Helper()
		theirs := s.push("ralph/a", script)
		s.look("a", "queued: its pull request needs work: somebody has pushed")
		testkit.Check(t, s.prepare("a"))
		s.want("git rev-parse HEAD", theirs)
		return theirs
	}
	takes("git reset -q --hard HEAD^")
	s.finish("a")
	s.look("a", "done")

	// One that fails the proof is not tried again, but their next is.
	broken := takes("echo broken >>README.md; git commit -qa --amend -m Broken")
	s.edit("a", func(e *stored.Entry) { e.State, e.Proof = stored.Failed, &stored.Proof{Head: broken, Refused: true} })
	s.look("a", "failed")
	takes("echo mended >README.md; git commit -qa --amend -m Mended")
	s.finish("a")
	s.look("a", "done: proved[]")
}

func TestARoundTakesNoUnpushedCommitAlongUnasked(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.site.Comment(forgetest.Owner, s.open("a", "", "cake"), "Why?<!-- Add mould -->")
	s.look("a", "owner commented")
	if request := s.entry("a").Round().Request; !strings.HasSuffix(request, "Why?") {
		t.Errorf("the request is %q", request)
	}
	testkit.Check(t, s.prepare("a"))
	s.Commit("ralph/a", "private.txt")
	if err := s.prepare("a"); err == nil || !strings.Contains(err.Error(), "has changed here") {
		t.Errorf("got %v", err)
	}
	s.edit("a", func(e *stored.Entry) { e.Retry = true })
	testkit.Check(t, s.prepare("a"))
}

func TestClosingCallsOffARoundUntilItIsReopened(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	number := s.open("a", "", "cake")
	s.site.Comment(forgetest.Owner, number, "Why?")
	s.look("a", "queued")
	s.site.Close(number)
	s.look("a", "done: its pull request was closed")
	s.site.Call(forgetest.Owner, fmt.Sprint("PATCH pulls/", number), forgetest.Object{"state": "open"})
	s.look("a", "queued: its pull request needs work: owner commented")
	s.finish("a")
	s.look("a", "done")

	before := s.site.Spent()
	s.look("a", "done") // it reads its own note
	s.look("a", "done")
	if spent, notes := s.site.Spent()-before, len(s.site.Comments(number))-1; spent > 1 || notes != 1 {
		t.Errorf("idle passes spent %d requests, and there are %d notes", spent, notes)
	}
}

func TestARoundIsToldOfAsSoonAsItIsPushedAndEvenIfMergedAtOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	number := s.open("a", "", "cake")
	s.site.Comment(forgetest.Owner, number, "Add pie")
	s.look("a", "queued")
	tended, _ := s.pass(s.Context())
	testkit.Check(t, s.prepare("a"))
	s.Commit("ralph/a", "pie.txt")
	if s.pushedSince(tended) {
		t.Error("a round that is under way ends the rest")
	}
	s.finish("a")
	s.awaitPush(s.Context(), time.Hour, tended)

	s.site.MergeBy(number, "squash")
	s.look("a", "merged")
	if notes := fmt.Sprint(s.site.Comments(number)); !strings.Contains(notes, "The branch is now at") {
		t.Errorf("the notes are %s", notes)
	}
}

func TestOneEntrysTroubleIsNoVerdictAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	first := s.open("a", "", "cake")
	s.site.RunJob(s.entry("a").Proof.Head, "lint", "failure", "no lint")
	s.site.Comment(forgetest.Owner, s.open("b", "", "tart"), "Why?")
	s.site.Intercept(forgetest.Failing(http.StatusBadGateway, "/logs"))
	s.look("b", "queued")
	s.look("a", "done: proved[: the forge is unavailable: status 502: Bad Gateway; ralph will try again]")

	s.site.Intercept(forgetest.Failing(http.StatusForbidden, "/check-runs"))
	s.edit("a", func(e *stored.Entry) { e.Pull.Trouble = "SECRET" })
	s.look("a", "a: the forge refused")
	if notes := fmt.Sprint(s.site.Comments(first)); !strings.Contains(notes, "could not deliver") || strings.Contains(notes, "SECRET") {
		t.Errorf("the notes are %s", notes)
	}
	s.site.Intercept(nil)
	s.look("a", "the check lint failed")
}
