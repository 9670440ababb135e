package web_test

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestMain(m *testing.M) { scenario.Main(m) }

func TestScripts(t *testing.T) { scenario.Run(t) }

// hostile would run, load or link if a page took it for markup.
const hostile = `<img src=/x onerror=alert(1)><script>alert(2)</script><a href=javascript:alert(3)>`

// In the shop, a builder waits for the file ../go, asks which wood, and changes a test without leave.
const shop = `
-- ralph.yml --
version: 1
cli: {backend: script, script: ../agent.yml}
proof: {command: sh tests/run.sh "$RALPH_JUNIT"}
hats:
  builder:
    triggers: [task.start, wood.oak, wood.pine]
    publishes: [wood.unclear, built, LOOP_COMPLETE]
    max_activations: 9
    instructions: Build it.
  owner:
    triggers: [wood.unclear]
    ask: {question: 'Which wood? ${{ event.payload }}', choices: {wood.oak: Oak, wood.pine: Pine}}
  proof:
    triggers: [built]
    run: {command: [ralph, tools, test, prove, --whole], ok: LOOP_COMPLETE}
-- ../agent.yml --
builder:
  - prompt: A small spec
    write: {notes.md: Done.}
    emit: LOOP_COMPLETE
  - prompt: Ask me
    turns: [{emit: {human.interact: '` + hostile + `'}}, {emit: LOOP_COMPLETE}]
  - prompt: Paint it
    write: {paint.md: Red.}
    emit: LOOP_COMPLETE
  - prompt: the answer is pine
    cost: 0.25
    write:
      price.sh: echo 350
      tests/price_test.sh: |
        test_price() { expect 350 sh price.sh; } # ` + hostile + `
    emit: built
  - - say: 'Measuring ` + hostile + `'
    - run: until [ -e ../go ]; do sleep 0.1; done
    - emit: {wood.unclear: '` + hostile + `'}
-- price.sh --
echo 300
-- tests/price_test.sh --
test_price() { expect 300 sh price.sh; }
-- specs/phone.md --
A small spec.
-- specs/laptop.md --
A small spec.
`

// A site is a project with `ralph web` running in it.
type site struct {
	*scenario.Project
	server        *exec.Cmd
	origin, token string
}

func newSite(t *testing.T) *site {
	runner := "-- tests/run.sh --\n" + testkit.Read(t, "../../demo/data/shared/project/tests/run.sh")
	s := &site{Project: scenario.NewProject(t, shop+runner, scenario.FirstCommit)}
	t.Cleanup(func() { _ = s.Command("ralph stop --now || true; ralph queue stop --now").Run() })
	s.serve("web --no-open")
	return s
}

// serve runs ralph until it has printed an address.
func (s *site) serve(args string) {
	s.Helper()
	server := s.Command("exec ralph " + args + " 2>&1")
	out := bufio.NewScanner(testkit.Must(server.StdoutPipe()))
	s.Check(server.Start())
	s.server = server
	s.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		var said strings.Builder
		for out.Scan() {
			said.WriteString(out.Text() + "\n")
		}
		// The race detector speaks in this way. A server that was killed has no status.
		if _ = server.Wait(); server.ProcessState.ExitCode() > 0 {
			s.Errorf("ralph %s ended with %s:\n%s", args, server.ProcessState, &said)
		}
	})
	for said := ""; ; said += out.Text() + "\n" {
		var found bool
		if s.origin, s.token, found = strings.Cut(strings.TrimSpace(out.Text()), "/#token="); found {
			return
		} else if !out.Scan() {
			s.Fatalf("ralph %s printed no address:\n%s", args, said)
		}
	}
}

// A reply is what the server made of a request.
type reply struct {
	*http.Response
	text string
}

// call makes a POST if there is a form. The headers are pairs.
func (s *site) call(path string, form url.Values, headers ...string) reply {
	s.Helper()
	request := testkit.Must(http.NewRequestWithContext(s.Context(), http.MethodGet, s.origin+path, strings.NewReader(form.Encode())))
	if form != nil {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	s.Check(err)
	defer response.Body.Close()
	return reply{response, string(testkit.Must(io.ReadAll(response.Body)))}
}

func (s *site) cookie() string {
	cookie := s.call("/enter", url.Values{"token": {s.token}}).Cookies()[0]
	return cookie.Name + "=" + cookie.Value
}

// act sends a form with the token. Its fields are pairs.
func (s *site) act(status int, path string, fields ...string) reply {
	s.Helper()
	form := url.Values{"token": {s.token}}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	r := s.call(path, form)
	if r.StatusCode != status {
		s.Fatalf("%s gave %s, not %d: %s", path, r.Status, status, r.text)
	}
	return r
}
