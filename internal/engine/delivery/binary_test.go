package delivery_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ralph/ralph/internal/dev/forgetest"
	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestMain(m *testing.M) { scenario.Main(m) }

// In this project everything that ralph starts notes whether it has a token. On
// ralph/NAME the agent writes NAME.sh and, unless the spec says not to, a test. It commits nothing.
const project = `
-- .gitignore --
.env
-- .env --
-- ralph.yml --
cli: {backend: claude, permissions: allowlist}
forge: {kind: KIND}
proof: {command: 'note test; sh test.sh "$RALPH_JUNIT"'}
worktree: {check: false, setup: note setup}
backpressure: [note gate]
hooks: {enabled: true, events: {post.loop.complete: [{name: tell, command: [note, hook], on_error: warn}]}}
-- test.sh --
status=0 cases=
for file in tests/*_test.sh; do
  failure=
  sh "$file" || { failure='<failure/>' status=1; }
  cases="$cases<testcase classname=\"$file\" name=\"main\">$failure</testcase>"
done
echo "<testsuite>$cases</testsuite>" >"$1"
exit $status
-- tests/old_test.sh --
test -f .env
-- README.md --
-- cart.md --
# Cart
-- pay.md --
# Pay
-- vat.md --
# VAT
Untested.
-- ../bin/note --
#!/bin/sh
echo $1 $(env | grep -c '^G.*_TOKEN=\|uthorization') >>$HOME/noted
-- ../bin/claude --
#!/bin/sh
prompt=$(cat) name=$(basename "$(git branch --show-current)")
note agent; echo $name >>$HOME/turns
test ! -f $HOME/hook || . $HOME/hook
echo "echo $name" >$name.sh
case $prompt in *Untested*) ;; *) echo "test \"\$(sh $name.sh)\" = $name" >tests/${name}_test.sh; esac
ralph emit LOOP_COMPLETE >&2
echo '{"type":"result","is_error":false,"result":"My raw words","total_cost_usd":0.5}'
`

type night struct {
	*scenario.Project
	site *forgetest.Site
}

// newNight leaves the user with a commit that is not pushed, and a dirty file.
func newNight(t *testing.T, site *forgetest.Site) night {
	p := scenario.NewProject(t, strings.Replace(project, "KIND", site.Kind, 1), scenario.FirstCommit)
	p.Env = append(p.Env, site.TokenVar+"="+site.Token, "OWNER="+site.RemoteOf(forgetest.Owner))
	p.Sh(`git remote add origin ` + site.Remote() + `; git push -q $OWNER main
		echo private >diary.txt; git add diary.txt; git commit -qm Private; echo mine >>README.md
		printf '#!/bin/sh\nnote commit' >.git/hooks/pre-commit; printf '#!/bin/sh\nnote push' >.git/hooks/pre-push; chmod +x .git/hooks/pre-*`)
	return night{p, site}
}

func (n night) want(script, want string) {
	n.Helper()
	if got := strings.Join(strings.Fields(n.Sh(script)), " "); got != want {
		n.Errorf("%s\n got: %s\nwant: %s", script, got, want)
	}
}

// wantPulls takes a line for each: its branches, title, draft, proof and files.
func (n night) wantPulls(want ...string) {
	n.Helper()
	var got []string
	for _, p := range n.site.Pulls() {
		head, base := p.Get("head.sha").Str, p.Get("base.ref").Str
		files := strings.Fields(n.Sh("git fetch -q $OWNER " + base + "; git diff --name-only FETCH_HEAD..." + head))
		got = append(got, fmt.Sprintf("%s..%s %s draft=%v %s %v", base, p.Get("head.ref"), p.Get("title"), p.Get("draft"), n.site.Status(head, "ralph/proof"), files))
		if body := p.Get("body").Str; !strings.HasPrefix(body, "- Verdict: ") || strings.Contains(body, "raw words") || strings.Contains(body, n.Home) {
			n.Errorf("the description is:\n%s", body)
		} else if !p.Get("draft").Bool() && !strings.Contains(body, "- New tests: ") {
			n.Errorf("the description lacks its proof:\n%s", body)
		}
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		n.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// killsAt kills ralph once the forge has done what a POST to a path asks, and before ralph hears of it.
func (n night) killsAt(path, args string) {
	var once atomic.Bool
	reached, killed := make(chan bool), make(chan bool)
	n.site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if r.Method != http.MethodPost || !strings.Contains(r.URL.Path, path) || once.Swap(true) {
			forge.ServeHTTP(w, r)
			return
		}
		forge.ServeHTTP(httptest.NewRecorder(), r)
		close(reached)
		<-killed
	})
	defer close(killed)
	cmd, out := n.Start(args)
	ended := make(chan bool)
	go func() { ended <- cmd.Wait() == nil }()
	select {
	case <-reached:
		n.Check(cmd.Process.Kill())
		<-ended
	case <-ended:
		n.Fatalf("ralph %s never reached %s: %v\n%s", args, path, cmd.ProcessState, out)
	}
}

const cart = "main..ralph/cart Cart draft=false success [cart.sh tests/cart_test.sh]"

func TestRunOpensOnePullRequestWhateverComesBetween(t *testing.T) {
	t.Parallel()
	for kind, site := range map[string]func(testing.TB) *forgetest.Site{
		"github": forgetest.GitHub,
		"gitea":  func(t testing.TB) *forgetest.Site { return forgetest.StartGitea(t).Site(t) },
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, site(t))
			n.site.Intercept(forgetest.Failing(http.StatusBadGateway, "git-receive-pack"))
			n.Contains(n.Exits(1, "ralph run --pr -P cart.md"), "this run works on ralph/cart, for a pull request into main of "+n.site.URL,
				"the run is complete", "the forge is unavailable", "Then: ralph run --continue")
			n.killsAt("/pulls", "run --continue")
			n.Sh("git commit -q --no-verify --allow-empty -m 'Mine, since'")
			n.Contains(n.Sh("ralph run --pr -P cart.md"), "pull request: http://")
			n.wantPulls(cart)
			n.want("git log --format=%s "+n.site.Pulls()[0].Get("head.sha").Str, "Cart first")
			n.want("cat ../turns; git status --porcelain; git log -1 --format=%s main", "cart M README.md Private")
			n.want("sort -u ../noted", "agent 0 commit 0 gate 0 hook 1 push 0 setup 0 test 0")
			n.Exits(1, "grep -r "+n.site.Token+" ..")
		})
	}
}

func TestRunIsCheckedBeforeAnythingIsSpent(t *testing.T) {
	t.Parallel()
	n := newNight(t, forgetest.GitHub(t))
	n.Sh("git branch mine; echo '# New' >new.md; git add new.md; git commit -q --no-verify -m Spec")
	for script, want := range map[string]string{
		"GH_TOKEN= ralph run --pr -P cart.md":     "there is no token",
		"GH_TOKEN=old ralph run --pr -P cart.md":  "status 401",
		"ralph run --pr -P cart.md --branch mine": "mine is a branch of yours",
		"ralph run --pr -P new.md":                "new.md is not the same in the remote's main",
	} {
		n.Contains(n.Exits(1, script), want)
	}
	n.want("test ! -e ../turns; git branch; git status --porcelain", "* main mine M README.md")

	// A plain run has the environment that it always had, and stays a plain run.
	n.Sh("ralph run -P cart.md")
	n.want("sort -u ../noted", "agent 1 gate 1 hook 1")
	n.Contains(n.Exits(1, "ralph run --continue --pr"), "--pr goes with a new run")
}

func TestRunGoesOnToItsPullRequest(t *testing.T) {
	t.Parallel()
	n := newNight(t, forgetest.GitHub(t))
	other := forgetest.GitHub(t)
	n.Sh("echo 'git remote set-url origin " + other.Remote() + "' >../hook")
	n.Contains(n.Exits(1, "ralph run --pr -P vat.md"), "An agent may have done that")
	n.Sh("git remote set-url origin " + n.site.Remote() + "; rm ../hook")
	n.Contains(n.Sh("ralph run --continue"), "draft pull request: ")
	n.wantPulls("main..ralph/vat VAT draft=true success [vat.sh]")
	if asked := other.Requests(); len(asked) > 0 {
		t.Errorf("the agent's forge was asked: %v", asked)
	}

	n.Sh(`echo 'prompt=' >../hook; ralph run --reopen "$(ls .git/ralph/runs)" -p 'Add a test' --background; ralph wait`)
	n.Sh("ralph run --pr -P cart.md")
	n.wantPulls("main..ralph/vat VAT draft=false success [tests/vat_test.sh vat.sh]", cart)
	n.Exits(1, "grep 'agent 1' ../noted")
}

func TestQueueDeliversAStackThroughKillsAndAnOutage(t *testing.T) {
	t.Parallel()
	n := newNight(t, forgetest.GitHub(t))
	n.Sh("ralph queue add cart.md pay.md --stack")
	n.Contains(n.Exits(1, "GH_TOKEN= ralph queue run --pr"), "there is no token")
	n.Contains(n.Exits(1, "GH_TOKEN=old ralph queue run --pr --dry-run"), "status 401")
	n.Contains(n.Sh("GH_TOKEN=old ralph run -P cart.md --pr --dry-run 2>&1"), "would be refused", "status 401")
	n.Contains(n.Exits(1, "GH_TOKEN=old ralph preflight --pr"), "status 401")
	n.Contains(n.Sh("GH_TOKEN= ralph preflight; ralph preflight --pr"), "pass  forge")
	n.Exits(1, "GH_TOKEN= ralph queue run --dry-run >../dry || exit 2; grep token ../dry")
	n.Contains(n.Sh("git fetch -q $OWNER +main:refs/remotes/origin/main; ralph queue run --pr --dry-run 2>&1; test ! -e .git/ralph/forge.json"), "The forge accepts the token.", "lacks 1 commit of your main")
	n.Contains(n.Exits(2, "ralph queue run --pr --until '2020-01-31 06:00'"), "lacks 1 commit of your main; push first")
	n.Contains(n.Sh("ralph queue add cart.md"), "Next: ralph queue run --pr")
	n.killsAt("git-receive-pack", "queue run --pr")
	n.killsAt("/pulls", "queue run --pr")
	var failures atomic.Int32
	n.site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if strings.Contains(r.URL.Path, "/statuses/") && failures.Add(1) == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		} else {
			forge.ServeHTTP(w, r)
		}
	})
	n.Contains(n.Sh("ralph queue run --pr"), "nothing is lost", "PR:       http://", "2 done")
	pay := "ralph/cart..ralph/pay Pay draft=false success [pay.sh tests/pay_test.sh]"
	n.wantPulls(cart, pay)
	n.Contains(n.Sh("ralph queue list --format json"), `/pull/2"`)
	n.want("git branch --show-current; git status --porcelain", "main M README.md")
	n.want("sort -u ../noted", "agent 0 commit 0 gate 0 hook 1 push 0 setup 0 test 0")

	// What is stacked on merged work goes where that went.
	n.site.Merge(2)
	n.site.Merge(1)
	n.Sh("ralph queue add vat.md --stack --after pay; ralph queue run --pr")
	if last := n.site.Pulls()[2]; last.Get("base.ref").Str != "main" || !last.Get("draft").Bool() {
		t.Errorf("got %s", last)
	}
}

func TestAPushThatAlwaysFailsHoldsUpOnlyItsOwnStack(t *testing.T) {
	testkit.Costly(t)
	t.Parallel()
	n := newNight(t, forgetest.GitHub(t))
	n.site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte(" refs/heads/ralph/cart")) && strings.HasSuffix(r.URL.Path, "git-receive-pack") {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		forge.ServeHTTP(w, r)
	})
	n.Sh("ralph queue add cart.md vat.md --stack; ralph queue add pay.md; ralph queue run --pr --until 1h --background")
	defer n.Sh("ralph queue stop --now || true")
	n.Sh("ralph wait pay")
	if pulls := n.site.Pulls(); len(pulls) != 1 || pulls[0].Get("head.ref").Str != "ralph/pay" {
		t.Fatalf("the pull requests are %v", pulls)
	}
	n.site.Intercept(nil)
	n.Contains(n.Sh("ralph wait"), "3 of 3")
}

func TestQueueKeepsTheUsersCommitsAndOthersBranches(t *testing.T) {
	t.Parallel()
	n := newNight(t, forgetest.GitHub(t))
	n.Sh("ralph queue add cart.md; ralph queue run; ralph queue add pay.md; git push -q $OWNER main~:refs/heads/ralph/pay")
	n.Contains(n.Exits(1, "ralph queue run --pr"), "ralph/cart holds 1 commit of yours", "has a branch ralph/pay that ralph did not push", "To go on: ralph queue retry --failed && ralph queue run --pr")
	n.want("cat ../turns; grep agent ../noted", "cart agent 0")
	n.wantPulls()
	n.Sh("git push -q $OWNER main; ralph queue remove pay; ralph queue add pay.md")
	n.want("ralph queue run --pr 2>&1 | grep -c 'push first' || true", "0")
	n.wantPulls(cart, "main..ralph/pay-2 Pay draft=false success [pay-2.sh tests/pay-2_test.sh]")
	n.want("git fetch -q $OWNER +main:refs/remotes/origin/main; echo More >more.md; ralph queue add more.md >../added; ralph queue run --pr --dry-run 2>&1 | grep -c -e 'push first' -e 'accepts the token'", "1")
}
