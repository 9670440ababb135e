//go:build e2e

package fleet

import (
	"fmt"
	"testing"

	"github.com/ralph/ralph/internal/dev/forgetest"
)

// addForge gives the token to the submitter, and to the workers that start after this.
func (r rig) addForge() *forgetest.Site {
	site := forgetest.GitHub(r.T)
	site.Seed()
	r.Sh(fmt.Sprintf(`echo 'forge: {kind: %s, url: "%s", repo: %s}' >>ralph.yml; git commit -qam forge; git remote add origin %s
		git pull -q --no-rebase --no-edit --allow-unrelated-histories %s main; git push -q %[5]s main`, site.Kind, site.URL, site.Repo, site.Remote(), site.RemoteOf(forgetest.Owner)))
	r.Env = append(r.Env, site.TokenVar+"="+site.Token)
	return site
}

func TestWorkersOpenPullRequestsWhereTheyMay(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a b c")
	site := r.addForge()
	one := r.worker("one", "--allow-remote "+site.Remote())
	r.Sh("ralph queue add a.md b.md --stack")
	r.submitAndLeave("--pr")
	r.until("both are open", func() bool { return len(site.Call(forgetest.Owner, "GET pulls", nil).Array()) == 2 })
	r.Sh("ralph wait --timeout 480")
	if pull := site.Call(forgetest.Owner, "GET pulls/2", nil); pull.Get("base.ref").Str != "ralph/a" || r.list()[1].PR == "" {
		t.Errorf("%+v has the pull request %s", r.list()[1], pull)
	}

	_ = one.Process.Kill()
	r.worker("two", "")
	r.Contains(r.Exits(1, "ralph queue add c.md; ralph "+submit+" --pr"), "not started with --allow-remote")
	r.Sh("ralph queue run --pr")
	if pulls := site.Call(forgetest.Owner, "GET pulls", nil).Array(); len(pulls) != 3 {
		t.Errorf("there are %d pull requests", len(pulls))
	}
}

func TestAReviewIsAnsweredOnAWorker(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	site := r.addForge()
	r.worker("one", "--allow-remote "+site.Remote())
	r.Sh("ralph queue add a.md")
	r.Start(submit + " --pr --watch --until 1h")
	r.until("it is open", func() bool { return len(site.Pulls()) == 1 })
	site.Review(forgetest.Owner, 1, "REQUEST_CHANGES", "Nearly.", forgetest.Remark{Path: "a.txt", Line: 1, Body: "Count to four"})
	r.await(fmt.Sprintf("test $(git ls-remote %s ralph/a | cut -f1) = $(git rev-parse ralph/a) && git show ralph/a:a.txt | grep 4", site.RemoteOf(forgetest.Owner)))
	r.Contains(r.Sh("cat ../prompt-a-4; ralph queue stop --now"), "Count to four")
	r.equal("tail -n 1 ../turns", "a 4 one")
}

func TestAForgeServesAsTheStateRemote(t *testing.T) {
	t.Parallel()
	r, site := newRig(t, "a"), forgetest.StartGitea(t).Site(t)
	r.Env = append(r.Env, "STATE="+site.Remote(), "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=credential.helper",
		fmt.Sprintf("GIT_CONFIG_VALUE_0=!printf 'username=%s\\npassword=%s\\n'; :", forgetest.Bot, site.Token))
	r.worker("one", "")
	r.Contains(r.Sh("ralph queue add a.md; ralph "+submit), "1 done")
}
