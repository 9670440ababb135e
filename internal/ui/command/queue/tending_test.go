package queue_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/forgetest"
	"github.com/ralph/ralph/internal/dev/scenario"
)

// bakery is a project whose agent does what the last request in its prompt says.
// Any turn can be taken again, and then does the same.
const bakery = `
-- .gitignore --
.env
-- .env --
-- menu.txt --
bread
-- check.sh --
status=0 cases=
for file in tests/*_test.sh; do
  failure=; test -f .env && sh $file || { failure='<failure/>'; status=1; }
  cases="$cases<testcase name=\"$(basename $file .sh)\" file=\"$file\">$failure</testcase>"
done
echo "<testsuite>$cases</testsuite>" >"$1"
exit $status
-- tests/bread_test.sh --
grep -qx bread menu.txt
-- work.yml --
version: 1
event_loop: {reopen_with: builtin:revise}
hats:
  builder: {triggers: [task.start], publishes: [LOOP_COMPLETE], instructions: Bake.}
-- ../bin/agent --
#!/bin/sh
prompt=$HOME/prompts/$(basename "$(git branch --show-current)")-$RALPH_ITERATION
mkdir -p $HOME/prompts; cat >$prompt
add() { grep -qx "$1" $2 || echo "$1" >>$2; }
reply() { ralph emit change.made --json "{\"reply\": \"$1\", \"commit\": \"$2\"}"; }
case $RALPH_HAT in
builder) dish=$(sed -n 's/^Add //p' $prompt); add $dish menu.txt; sed s/bread/$dish/ tests/bread_test.sh >tests/${dish}_test.sh; exec ralph emit LOOP_COMPLETE ;;
reviewer) exec ralph emit change.approved ;;
esac
case $(awk '/Round [0-9]+ on the pull/ {last = ""} {last = last $0} END {print last}' $prompt) in
*'could not settle'*) grep -v '^[<=>]' menu.txt >new; mv new menu.txt; reply 'Both stay.' Resolve ;;
*'check lint fails'*) add ok lint.txt; reply 'It lints.' 'Pass the linter' ;;
*'Price it'*) add 3 price.txt; reply 'Priced, @owner; fixes #1.' 'Give a price' ;;
*) reply 'Because it sells.' None ;;
esac
`

// A shop is that project on a forge, with the clone of its owner.
type shop struct {
	*scenario.Project
	site  *forgetest.Site
	owner forgetest.Clone
}

func openShop(t *testing.T, site *forgetest.Site, settings string) shop {
	config := fmt.Sprintf("-- ralph.yml --\ncli: {backend: custom, command: agent, prompt_mode: stdin}\nproof: {command: 'sh check.sh $RALPH_JUNIT'}\n"+
		"forge: {kind: %s, url: %q, repo: %s%s}\n", site.Kind, site.URL, site.Repo, settings)
	s := shop{scenario.NewProject(t, bakery+config, scenario.FirstCommit), site, site.Seed()}
	s.Sh("git remote add origin " + site.Remote() + "; git pull -q --no-rebase --no-edit --allow-unrelated-histories " + site.RemoteOf(forgetest.Owner) + " main")
	s.Sh("git push -q " + site.RemoteOf(forgetest.Owner) + " main; echo mine >>menu.txt")
	s.Env = append(s.Env, site.TokenVar+"="+site.Token)
	return s
}

const watch = "queue run --pr --watch --until 1h"

// until waits for something to become true on the forge.
func (s shop) until(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(2 * scenario.Patience); !holds(); time.Sleep(300 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("never true: %s\n%s", what, s.Sh("ralph queue list; cat .git/ralph/queue/queue.json"))
		}
	}
}

// hears waits for ralph's one comment to say something, and returns it.
func (s shop) hears(number int, text string) (note string) {
	s.Helper()
	s.until("ralph says "+text, func() bool {
		for _, comment := range s.site.Comments(number) {
			if strings.HasPrefix(comment, "<!-- ralph") {
				note = comment
			}
		}
		return strings.Contains(note, text)
	})
	return note
}

// pull waits for the pull request of an entry, and returns its number.
func (s shop) pull(id string) (number int) {
	s.Helper()
	s.until(id+" has a pull request", func() bool {
		for _, pull := range s.site.Pulls() {
			if pull.Get("head.ref").Str == "ralph/"+id {
				number = int(pull.Get("number").Int())
			}
		}
		return number != 0
	})
	return number
}

func (s shop) tip(branch string) string {
	return s.owner.Sh("git fetch -q $OWNER " + branch + "; git rev-parse FETCH_HEAD")
}

// push has the owner commit what a script does to a branch.
func (s shop) push(branch, script string) string {
	return s.owner.Sh("git fetch -q $OWNER " + branch + "; git switch -q --detach FETCH_HEAD\n" + script +
		"\ngit add -A; git commit -qm Theirs; git push -q $OWNER HEAD:" + branch + "; git rev-parse HEAD")
}

func (s shop) turns() int { return len(strings.Fields(s.Sh("ls ../prompts"))) }

// killOften keeps the queue running, and kills it at random, until the test ends.
// Each life may be longer than the last, so that even a slow machine gets on.
func (s shop) killOften(seed uint64) (stop func()) {
	random, quit, gone := rand.New(rand.NewPCG(seed, 0)), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(gone)
		for longest := 300 * time.Millisecond; ; longest += longest / 8 {
			cmd := s.Command("exec ralph " + watch)
			cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			if cmd.Start() != nil {
				return
			}
			select {
			case <-quit:
				end(cmd)
				return
			case <-time.After(time.Duration(random.Int64N(int64(longest)))):
				_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
				_ = cmd.Wait()
			}
		}
	}()
	return func() { close(quit); <-gone }
}

func end(cmd *exec.Cmd) {
	_ = cmd.Process.Signal(syscall.SIGTERM)
	_ = cmd.Wait()
}

func (s shop) watching() {
	cmd, _ := s.Start(watch)
	s.Cleanup(func() { end(cmd) })
}

func TestFromALabelledIssueToAMergeOnGitea(t *testing.T) {
	t.Parallel()
	site := forgetest.StartGitea(t).Site(t)
	s := openShop(t, site, "")
	issue := site.OpenIssue(forgetest.Stranger, "Cake", "Add cake\n<!-- Add mould -->")
	site.NextSecond()
	site.Label(issue, "ralph")
	s.Contains(s.Sh("ralph queue add --label ralph -H work.yml"), "Added issue-1")
	defer s.killOften(1)()

	number := s.pull("issue-1")
	site.SetStatus(s.tip("ralph/issue-1"), "lint", "failure", "lint.txt is missing")
	s.hears(number, "It lints.")
	site.Comment(forgetest.Stranger, number, "Add mould")
	site.Review(forgetest.Owner, number, "REQUEST_CHANGES", "Nearly.", forgetest.Remark{Path: "menu.txt", Line: 2, Body: "Price it"})
	s.hears(number, "Priced")
	s.push("main", "echo pie >>menu.txt")
	s.hears(number, "Both stay.")
	if got := site.Status(s.tip("ralph/issue-1"), "ralph/proof"); got != "success" {
		t.Errorf("the last head has the status %q", got)
	}
	site.MarkReady(number)
	site.Merge(number)
	s.Await("ralph queue show issue-1 | grep -q 'was merged'")

	s.tip("main")
	got := s.owner.Sh("git show FETCH_HEAD:menu.txt FETCH_HEAD:price.txt FETCH_HEAD:lint.txt; git log -p FETCH_HEAD -m | grep -c '<<<<' || true")
	if want := "bread\ncake\npie\n3\nok\n0"; got != want {
		t.Errorf("main has:\n%s\nwant:\n%s", got, want)
	}
	if pulls, comments := len(site.Pulls()), len(site.Comments(number)); pulls != 1 || comments != 2 {
		t.Errorf("%d pull requests and %d comments, want one, and the stranger's and ralph's", pulls, comments)
	}
	if state := site.Call(forgetest.Owner, "GET issues/1", nil).Get("state").Str; state != "closed" {
		t.Errorf("the issue is %s", state)
	}
	if got := s.Sh("git status --porcelain; git branch --show-current; grep -l mould ../prompts/* || true"); got != " M menu.txt\nmain\n" {
		t.Errorf("the checkout was touched, or a stranger was heard:\n%s", got)
	}
}

func TestRedCIAndReviews(t *testing.T) {
	t.Parallel()
	site := forgetest.GitHub(t)
	s := openShop(t, site, ", max_rounds: 2")
	s.Sh("echo 'Add cake' >cake.md; ralph queue add cake.md -H work.yml")
	s.watching()
	number := s.pull("cake")

	// A failure that the base has too costs nothing. Once the base is mended, it is merged in.
	site.RunJob(s.tip("main"), "docs", "failure", "")
	site.RunJob(s.tip("ralph/cake"), "docs", "failure", "no docs")
	s.hears(number, "docs fails on main too")
	site.RunJob(s.push("main", "echo docs >docs.txt"), "docs", "success", "")
	s.hears(number, "its status has the proof")
	site.Review(forgetest.Owner, number, "APPROVE", "Good")
	if s.turns() != 1 {
		t.Errorf("%d turns were spent on what is not the branch's fault", s.turns()-1)
	}

	// An outage is no verdict, and loses nothing. The agent gets the log, and the forge does not.
	site.Intercept(forgetest.Failing(http.StatusBadGateway, "/comments"))
	site.RunJob(s.tip("ralph/cake"), "lint", "failure", "menu.txt:2: SECRET\n##[error]exit 1\nCleaning up\n")
	asked := len(site.Requests())
	s.until("it has tried twice", func() bool { return strings.Count(strings.Join(site.Requests()[asked:], " "), "/comments") > 1 })
	s.Contains(s.Sh("ralph queue show cake"), "cake: done")
	site.Intercept(nil)
	if note := s.hears(number, "It lints."); strings.Contains(note, "SECRET") {
		t.Errorf("the log was posted:\n%s", note)
	}
	s.Sh("grep -q 'menu.txt:2: SECRET' ../prompts/cake-2; ! grep -q -e 'Cleaning up' -e Good ../prompts/cake-2")

	// A question gets a reply and no commit.
	before := s.tip("ralph/cake")
	site.Comment(forgetest.Owner, number, "Why cake?")
	s.Contains(s.hears(number, "Because it sells."), "Nothing was changed.")
	if s.tip("ralph/cake") != before {
		t.Error("a reply moved the branch")
	}

	// The rounds are used up, until a person asks for more. The reply stays text.
	site.Comment(forgetest.Owner, number, "Price it")
	s.hears(number, "needs a person")
	s.Contains(s.Sh("ralph queue show cake"), "cake: failed", "forge.max_rounds", "ralph queue retry cake")
	s.Sh("ralph queue retry cake")
	if note := s.hears(number, "Priced"); strings.Contains(note, "@owner") || strings.Contains(note, "fixes #1") || strings.Contains(note, "needs a person") {
		t.Errorf("the note is:\n%s", note)
	}
}

func TestAStackFollowsItsParent(t *testing.T) {
	t.Parallel()
	site := forgetest.GitHub(t)
	s := openShop(t, site, "")
	s.Sh("echo 'Add cake' >cake.md; echo 'Add tart' >tart.md; ralph queue add cake.md tart.md --stack -H work.yml")
	s.watching()
	parent, child := s.pull("cake"), s.pull("tart")

	// A person's commit is kept and proved, with no agent.
	theirs := s.push("ralph/cake", "echo 2 >cake-price.txt")
	s.until("their commit has a status", func() bool { return site.Status(theirs, "ralph/proof") != "" })

	site.MarkReady(parent)
	site.Merge(parent)
	s.until("the child is retargeted", func() bool { return site.Pulls()[1].Get("base.ref").Str == "main" })
	site.Close(child)
	s.Await("ralph queue show tart | grep -q 'was closed'")
	if s.turns() != 2 {
		t.Errorf("%d turns, want one for each entry", s.turns())
	}
}

func TestIssuesAreTakenAsTheyWereVouchedFor(t *testing.T) {
	t.Parallel()
	site := forgetest.GitHub(t)
	s := openShop(t, site, "")
	edited, plain := site.OpenIssue(forgetest.Stranger, "Cake", "Add cake"), site.OpenIssue(forgetest.Stranger, "Tart", "Add tart")
	s.Contains(s.Sh("ralph queue add --label ralph"), "no open issue", "ralph")
	s.Contains(s.Exits(1, "ralph queue add --issue 9"), "no issue #9")
	site.Label(edited, "ralph")
	site.EditIssue(forgetest.Stranger, edited, "Mould", "Add mould")
	s.Contains(s.Sh("ralph queue add --label ralph -H work.yml"), "Added issue-1: issue #1")
	s.Contains(s.Sh("ralph queue add --label ralph -H work.yml"), "in the queue already")
	s.Contains(s.Sh(fmt.Sprint("ralph queue add -H work.yml --issue ", plain)), "no write access", "Added issue-2")
	site.EditIssue(forgetest.Stranger, plain, "Mould", "Add mould")
	if out := s.Sh("ralph queue run --pr"); strings.Contains(out, "has changed") {
		t.Errorf("an issue was taken for a file:\n%s", out)
	}
	s.Sh("grep -q '# Cake' ../prompts/issue-1-1; grep -q 'Add tart' ../prompts/issue-2-1; ! grep -qi mould ../prompts/*")
	s.Contains(site.Pulls()[0].Get("body").Str, "Closes #1")
	s.Contains(s.Sh("ralph queue remove --done; ralph queue add --label ralph"), "issue #1 is left out: it has the pull request")
}
