package web_test

import (
	"bufio"
	"context"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// watch opens a page's stream. Its result reads on until an event matches, and returns the first group.
func (s *site) watch(path string) (until func(pattern string) string) {
	ctx, cancel := context.WithTimeout(s.Context(), scenario.Patience)
	s.Cleanup(cancel)
	request := testkit.Must(http.NewRequestWithContext(ctx, http.MethodGet, s.origin+path, nil))
	request.Header = http.Header{"Accept": {"text/event-stream"}, "Cookie": {s.cookie()}}
	events := bufio.NewReader(testkit.Must(http.DefaultClient.Do(request)).Body)
	return func(pattern string) string {
		s.Helper()
		for seen := ""; ; {
			line, err := events.ReadString('\n')
			if found := regexp.MustCompile(pattern + "()").FindStringSubmatch(strings.ReplaceAll(line, `\"`, `"`)); found != nil {
				return found[1]
			} else if seen += line; err != nil {
				s.Fatalf("%s never showed %q: %v\n%s", path, pattern, err, seen)
			}
		}
	}
}

func TestTheGuard(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Exits(4, "ralph run -p 'Ask me "+hostile+"'")
	cookie, port := s.cookie(), s.origin[strings.LastIndex(s.origin, ":"):]
	_, value, _ := strings.Cut(cookie, "=")
	const files = `find . -type f ! -path './.git/objects/*' -exec cksum {} + | sort`
	before := s.Sh(files)

	with := func(token string) url.Values { return url.Values{"token": {token}, "text": {"Use oak"}} }
	const guide = "/runs/primary/guide"
	for _, c := range []struct {
		about, path string
		form        url.Values
		headers     []string
		want        int
	}{
		{"no cookie", "/", nil, nil, 401},
		{"no cookie, for a stream", "/runs/primary", nil, []string{"Accept", "text/event-stream"}, 401},
		{"no cookie, for a run that there is not", "/runs/none", nil, nil, 401},
		{"a wrong cookie", "/", nil, []string{"Cookie", cookie + "0"}, 401},
		{"the right one behind a wrong one", "/", nil, []string{"Cookie", cookie + "0; " + cookie}, 200},
		{"another's name", "/", nil, []string{"Cookie", cookie, "Host", "shop.example" + port}, 421},
		{"a name that begins like ours", "/", nil, []string{"Cookie", cookie, "Host", "localhost.example" + port}, 421},
		{"localhost, through a tunnel", "/", nil, []string{"Cookie", cookie, "Host", "localhost:1"}, 200},
		{"an address", "/", nil, []string{"Cookie", cookie, "Host", "[::1]" + port}, 200},
		{"a run that there is not", "/runs/none", nil, []string{"Cookie", cookie}, 404},
		{"a job that there is not", "/runs/primary/jobs/99", nil, []string{"Cookie", cookie}, 404},
		{"a change by GET", guide + "?" + with(s.token).Encode(), nil, []string{"Cookie", cookie}, 404},
		{"a change by the cookie alone", guide, with(""), []string{"Cookie", cookie}, 403},
		{"the cookie for a token", guide, with(value), []string{"Cookie", cookie}, 403},
		{"the token in the address", guide + "?token=" + s.token, url.Values{"text": {"Use oak"}}, nil, 403},
		{"entering by the cookie", "/enter", with(value), []string{"Cookie", cookie}, 403},
		{"a form from another port", guide, with(s.token), []string{"Origin", "http://127.0.0.1:1"}, 403},
		{"the same, as a browser tells it", guide, with(s.token), []string{"Sec-Fetch-Site", "same-site"}, 403},
		{"a form from no origin", guide, with(s.token), []string{"Origin", "null"}, 403},
		{"a form under another's name", guide, with(s.token), []string{"Host", "shop.example", "Origin", "http://shop.example"}, 421},
		{"too large a form", guide, url.Values{"token": {s.token}, "text": {strings.Repeat("a", 1<<20)}}, nil, 413},
	} {
		if r := s.call(c.path, c.form, c.headers...); r.StatusCode != c.want {
			t.Errorf("%s gave %s, not %d: %s", c.about, r.Status, c.want, r.text)
		}
	}
	for _, path := range []string{"/", "/runs/primary", "/runs/primary/review", "/runs/primary/jobs/1"} {
		r := s.call(path, nil, "Cookie", cookie)
		s.Contains(r.text, "&lt;script&gt;alert(2)")
		s.Contains(r.Header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self'; style-src 'self';", "frame-ancestors 'none'")
		if found := regexp.MustCompile(s.token + `|<script>|<img src=/x|<style| style=`).FindString(r.text); found != "" {
			t.Errorf("%s holds %q", path, found)
		}
	}
	if after := s.Sh(files); after != before {
		t.Errorf("looking, or a refused form, changed the files from\n%s\nto\n%s", before, after)
	}

	s.Contains(s.call(guide, with(s.token), "Origin", s.origin).text, "Every later turn will see that.")
	s.Contains(s.call("/enter", with(s.token)).Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax")
	if mode := testkit.Must(os.Stat(s.Dir + "/.git/ralph/web-token")).Mode(); mode != 0o600 {
		t.Errorf("the token's file is %s", mode)
	}
}

func TestTheBrowserIsGivenAPassThatWorksOnce(t *testing.T) {
	t.Parallel()
	const opener = "#!/bin/sh\nprintf %s \"$1\" >../opening; mv ../opening ../opened\n"
	s := &site{Project: scenario.NewProject(t, "-- ../bin/xdg-open --\n"+opener+"-- ../bin/open --\n"+opener+"-- shop/notes.md --\n", "true")}
	// These flags are ralph-orchestrator's.
	s.serve("web --workspace shop --backend-port 3000 --frontend-port 0")
	s.Await("test -e ../opened && test -e shop/.ralph/state/web-token")
	pass := strings.TrimPrefix(s.Sh("cat ../opened"), s.origin+"/#token=")
	for _, want := range []int{200, 403} {
		if r := s.call("/enter", url.Values{"token": {pass}}); r.StatusCode != want || (r.text == s.token) != (want == 200) {
			t.Errorf("got %s, not %d: %s", r.Status, want, r.text)
		}
	}
	s.Contains(s.Exits(1, "ralph web --listen "+strings.TrimPrefix(s.origin, "http://")), "in use; name another address with --listen")

	old := s.token
	s.Sh("rm shop/.ralph/state/web-token")
	s.serve("web --workspace shop --no-open")
	if r := s.call("/enter", url.Values{"token": {old}}); r.StatusCode != 403 {
		t.Errorf("a deleted token gave %s", r.Status)
	}
}

func TestAnAnswerReachesOnlyItsOwnQuestion(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Exits(4, "ralph run -p 'Ask me'")
	until := s.watch("/runs/primary")
	const ticket = `name="ticket" value="(.*?)"`
	old := until(ticket)

	s.Sh("ralph rewind 0 --yes")
	until(`state stopped`)
	s.act(200, "/runs/primary/continue")
	again := until(ticket)
	s.Contains(s.act(422, "/answer", "ticket", old, "text", "Oak").text, "no longer open")
	s.act(200, "/answer", "ticket", again, "text", "Pine")
	until(`state completed`)
	s.Contains(s.act(422, "/answer", "ticket", again, "text", "Oak").text, "no longer open")
}

func TestTheQueueStaysForAnAnswerWithItsBounds(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Sh("echo 'Ask me' >specs/ask.md")
	s.act(200, "/queue/add", "spec", "specs/ask.md")
	s.Contains(s.act(200, "/queue/run", "jobs", "1", "until", "2099-01-02 06:00").text, "no turn after 2\u00a0Jan\u00a006:00")
	s.Contains(s.Sh("cat .git/ralph/queue/console.log"), "until Fri 06:00")
	until := s.watch("/")
	ticket := until(`name="ticket" value="(.*?)"`)
	s.Await("ralph queue list --format json | grep -q '\"state\": \"waiting\"'")
	s.act(200, "/answer", "ticket", ticket, "text", "Pine")
	until(`class="done"`)
}

func TestARefusalSaysWhy(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Contains(s.act(422, "/start").text, "Name a spec")
	s.Contains(s.act(422, "/start", "spec", "none.md").text, "none.md does not exist; name one under “Spec”")
	s.Contains(s.act(422, "/start", "prompt", "Build", "max-cost", "much").text, "must be a number")
	s.Contains(s.act(422, "/queue/add", "spec", "none.md").text, "no file or folder none.md")
	s.Contains(s.act(422, "/queue/run", "jobs", "1000").text, "“At a time” takes a number from 1 to 64")
	s.Contains(s.act(422, "/queue/run", "jobs", "1", "until", "dawn").text, "“No turn after” takes a time such as 06:00")

	// Only the raised limit lets this run complete.
	s.Exits(2, "touch ../go; ralph run -p Build --max-iterations 1 -c hats.owner.ask.auto=wood.oak --auto")
	s.Contains(s.act(422, "/runs/primary/pause").text, "is not live")
	s.Contains(s.act(422, "/runs/primary/reopen", "text", "Paint it").text, "has not completed")
	s.Contains(s.act(422, "/runs/primary/allow", "digest", "old").text, "has changed again")
	s.act(200, "/runs/primary/guide", "text", "Paint it")
	s.act(200, "/runs/primary/continue")
	s.watch("/")(`class="completed"`)
}

func TestARunKeepsTheTokensThatQueueingWithholds(t *testing.T) {
	t.Parallel()
	s := &site{Project: scenario.NewProject(t, `
-- ralph.yml --
version: 1
hats: {look: {triggers: [task.start], run: {command: 'echo $GITEA_TOKEN >../seen', ok: LOOP_COMPLETE}}}
-- spec.md --
Look.
`, scenario.FirstCommit)}
	s.Env = append(s.Env, "GITEA_TOKEN=made-up")
	s.serve("web --no-open")
	s.act(200, "/queue/add", "spec", "spec.md")
	s.act(200, "/start", "spec", "spec.md")
	s.Contains(s.Sh("ralph wait; cat ../seen"), "made-up")
}

func TestTheDemo(t *testing.T) {
	t.Parallel()
	s := &site{Project: scenario.NewProject(t, "-- notes.md --\n", "true")}
	s.Env = append(s.Env, "TMPDIR="+s.Home)
	s.serve("demo web")
	s.watch("/")("Do the prices include the tax already")
	s.watch("/runs/primary")("the cart only has to add them up|Add up a cart")
	s.Check(s.server.Process.Signal(os.Interrupt))
	s.Check(s.server.Wait())
	s.Contains(s.Sh("cd ../ralph-demo-*/project; ralph queue list; ralph status --format json"), "is not running", `"live": false`)
}
