package forge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/forgetest"
	"github.com/ralph/ralph/internal/dev/testkit"
)

func onGitHub(t *testing.T) stage {
	site := forgetest.GitHub(t)
	return stageOf(t, site, site.Token)
}

func TestAnIdlePassSpendsNoRateLimitAndMissesNothing(t *testing.T) {
	s := onGitHub(t)
	n := s.site.OpenIssue(owner, "Wish", "")
	count := func() int { return len(testkit.Must(s.Forge.(*gitHub).remarks(t.Context(), n))) }
	// The hundredth fills a page, which the next leaves as it is.
	for said := 1; said <= 101; said++ {
		if s.site.Comment(owner, n, "More"); said >= 99 {
			s.equal(count(), said)
		}
	}
	count()
	before := s.site.Spent()
	s.equal(count(), 101)
	s.equal(s.site.Spent(), before)
}

func TestJobsOfActionsComeWithTheirLogs(t *testing.T) {
	s := onGitHub(t)
	const commit = "0123abc"
	s.site.RunJob(commit, "a", "failure", strings.Repeat("set-up\n", 20_000)+"\x1b[31mFAIL\x1b[0m TestSum\n")
	for name, conclusion := range map[string]string{"b": "timed_out", "c": "cancelled", "d": "", "e": "skipped"} {
		s.site.RunJob(commit, name, conclusion, "")
	}
	// These ran for two events.
	for name, conclusions := range map[string][]string{"f": {"failure", "success"}, "g": {"success", "cancelled", ""}} {
		for _, conclusion := range conclusions {
			s.site.RunJob(commit, name, conclusion, "")
		}
	}
	var results []string
	checks := testkit.Must(s.Checks(t.Context(), commit))
	for _, c := range checks {
		results = append(results, c.Name+" "+string(c.Result))
	}
	s.equal(results, []string{"a failure", "b failure", "d pending", "e success", "f failure", "g success"})
	if log := testkit.Must(s.Log(t.Context(), checks[0])); len(log) > longestLog || !strings.HasSuffix(log, "set-up\nFAIL TestSum\n") {
		t.Errorf("a log of %d bytes that ends %q", len(log), log[max(0, len(log)-40):])
	}
	s.equal(testkit.Must(s.Log(t.Context(), checks[1])), "")
	s.site.Intercept(forgetest.Failing(http.StatusBadGateway, "/logs"))
	s.equal(IsUnavailable(second(s.Log(t.Context(), checks[0]))), true)
}

func TestAReplyHasALimitAndALogOnlyAnEnd(t *testing.T) {
	testkit.StatesLimit(t, "A forge's reply", "%d MiB; of a CI log, only the last %d KiB are kept", maxReplyMiB, longestLog>>10)
	s := onGitHub(t)
	s.site.RunJob("0123abc", "a", "failure", "")
	check := testkit.Must(s.Checks(t.Context(), "0123abc"))[0]
	s.site.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/logs") {
			http.Redirect(w, r, "http://"+r.Host+"/flood", http.StatusFound)
			return
		}
		for line, i := strings.Repeat("a", 1<<20), 0; i < maxReplyMiB; i++ {
			fmt.Fprint(w, line)
		}
		fmt.Fprint(w, "\nFAIL\n")
	})
	s.equal(testkit.Must(s.Log(t.Context(), check)), "FAIL\n")
	if _, err := s.Repository(t.Context()); !IsUnavailable(err) || !strings.Contains(err.Error(), "limit of 64 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestARateLimitOfGraphQLIsNoVerdict(t *testing.T) {
	s := onGitHub(t)
	s.site.Label(s.site.OpenIssue(stranger, "Wish", ""), "ralph")
	s.site.Intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if r.Method == http.MethodGet {
			forge.ServeHTTP(w, r)
		} else {
			fmt.Fprint(w, `{"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}`)
		}
	})
	s.equal(IsUnavailable(second(s.AsLabelled(t.Context(), 1, "ralph"))), true)
}

func TestARedirectTakesNoTokenAlong(t *testing.T) {
	s, reached := onGitHub(t), make(chan string, 1)
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { reached <- r.Header.Get("Authorization") }))
	defer other.Close()
	s.site.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, other.URL, http.StatusMovedPermanently)
	})
	_, _ = s.Repository(t.Context())
	s.equal(<-reached, "")
}

func TestWhereGitHubHasItsAPI(t *testing.T) {
	for site, want := range map[string]string{
		"https://github.com":         "https://api.github.com/ https://api.github.com/graphql",
		"https://api.github.com":     "https://api.github.com/ https://api.github.com/graphql",
		"https://acme.ghe.com":       "https://api.acme.ghe.com/ https://api.acme.ghe.com/graphql",
		"https://git.test":           "https://git.test/api/v3/ https://git.test/api/graphql",
		"https://git.test/api/v3":    "https://git.test/api/v3/ https://git.test/api/graphql",
		"https://git.test/a.ghe.com": "https://git.test/a.ghe.com/api/v3/ https://git.test/a.ghe.com/api/graphql",
	} {
		if rest, graphQL := gitHubAPI(site); rest+" "+graphQL != want {
			t.Errorf("%s: %s %s", site, rest, graphQL)
		}
	}
}
