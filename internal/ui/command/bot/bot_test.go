package bot_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/forgetest"
	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/store/job"
)

func TestMain(m *testing.M) { scenario.Main(m) }

// The agent asks one question, and once it has the answer waits for the file ~/go.
const files = `-- PROMPT.md --
Build a shed.
-- ralph.yml --
cli: {backend: custom, command: agent, prompt_mode: stdin}
-- ask.yml --
version: 1
event_loop: {starting_event: go}
hats:
  paint:
    triggers: [go, again]
    ask:
      question: Which colour?
      choices: {again: {}, red: {}, green: {}, blue: {}}
  finish:
    triggers: [red, green, blue]
    run: {command: "cat > ~/chosen", ok: LOOP_COMPLETE}
-- agent.yml --
version: 1
event_loop: {starting_event: go}
hats:
  builder: {triggers: [go], publishes: [LOOP_COMPLETE], instructions: Build.}
-- fail.yml --
version: 1
event_loop: {starting_event: go}
hats:
  tests:
    triggers: [go]
    run: {command: [sh, -c, "printf 'RAW%s' OUTPUT; exit 1"], ok: LOOP_COMPLETE}
-- ../bin/agent --
#!/bin/sh
cat > ~/prompt
env > ~/env
echo "I am $((6 * 7))"
grep -q 'Which wood' ~/prompt || exec ralph emit human.interact 'Which wood?'
until [ -e ~/go ]; do sleep 0.05; done
ralph emit LOOP_COMPLETE
`

type project struct{ *scenario.Project }

// newProject points the bot at an API on loopback, whatever a test does.
func newProject(t *testing.T, api, userSettings string) project {
	t.Parallel()
	p := project{scenario.NewProject(t, files+"-- ../.ralph/config.yml --\n"+userSettings+"\n", scenario.FirstCommit)}
	p.Env = append(p.Env, "RALPH_TELEGRAM_API_URL="+api)
	return p
}

func (p project) start(args string) *exec.Cmd {
	cmd, _ := p.Start(args + " >> ~/log 2>&1")
	return cmd
}

func (p project) succeeds(cmd *exec.Cmd) {
	p.Helper()
	timer := time.AfterFunc(scenario.Patience, func() { _ = cmd.Process.Kill() })
	defer timer.Stop()
	if err := cmd.Wait(); err != nil {
		p.Fatalf("%v: %v\n%s", cmd.Args, err, p.Sh("cat ~/log"))
	}
}

// keeps looks in all that ralph has printed and stored, git's objects too, and in what the agent was given.
func (p project) keeps(secret string) {
	p.Helper()
	if found := p.Sh(`touch ~/log ~/env ~/prompt; grep -rl -e '` + secret + `' .git .ralph ~/log ~/env ~/prompt || true
		git cat-file --batch-all-objects --batch | grep -a -e '` + secret + `' || true`); found != "" {
		p.Errorf("a secret is in:\n%s", found)
	}
}

func codeIn(n note) string { return regexp.MustCompile(`topic: (\w+)`).FindStringSubmatch(n.text)[1] }

// nowhere has no server.
func nowhere() string { return "http://" + freeAddress() }

func TestNtfy(t *testing.T) {
	t.Parallel()
	server := startNtfy(t)
	setUp := func(t *testing.T, topic string) (project, screen) {
		return newProject(t, nowhere(), "notify: {ntfy: {url: '"+server.url+"/"+topic+"'}}"), server.screen(t, topic)
	}

	t.Run("a tap answers its own question once", func(t *testing.T) {
		const topic = "a1b2c3d4e5f6g7h8once"
		p, phone := setUp(t, topic)
		run := p.start("run -H ask.yml")
		first := phone.shows(1, `Which colour\?.*4\. blue.*Only the first three`)
		first.buttons[0]()
		second := phone.shows(2, `a question from`)
		server.post(t, topic, "abcdef 2") // for another project
		first.buttons[1]()
		phone.shows(1, `no longer open`)
		server.post(t, topic, strings.ToUpper(codeIn(second))+" 9")
		server.post(t, topic, codeIn(phone.shows(1, `does not answer it.*Which colour`))+" 4 like the sea")
		p.succeeds(run)
		p.Contains(p.Sh("cat ~/chosen"), "blue", "like the sea")
		phone.count(1, `my café: completed`)
		phone.count(1, `no longer open`)
		phone.count(1, `→ blue like the sea\nAnswered\.$`)
		p.Sh("ralph run -H ask.yml --dry-run >> ~/log")
		// A run that a test suite starts has no phone.
		p.Exits(4, job.RootVar+"=$HOME ralph run -H ask.yml")
		phone.count(2, `a question from`)
		p.keeps(topic)
	})

	t.Run("a closed topic takes answers", func(t *testing.T) {
		p, phone := setUp(t, "closed")
		p.Env = append(p.Env, "RALPH_NTFY_TOKEN="+server.token)
		p.Contains(p.Sh("ralph bot status"), "an authenticated topic")
		p.Sh("ralph run -H ask.yml --background")
		t.Cleanup(func() { _ = p.Command("ralph stop --now").Run() })
		pid := strings.TrimSpace(p.Sh(`sed 's/.*"pid":\([0-9]*\).*/\1/' .git/ralph/holder`))
		phone.shows(1, `Which colour`).buttons[2]()
		phone.shows(1, `my café: completed`)
		// It would write to the folder that the test then removes.
		p.Await("! ps -o stat= -p " + pid + " | grep -qv Z")
		p.keeps(server.token)
	})

	t.Run("an open topic gets no button, code or token", func(t *testing.T) {
		p, phone := setUp(t, "my-project-notifications")
		p.Contains(p.Exits(4, "ralph run -H ask.yml"), "neither secret nor authenticated")
		p.Env = append(p.Env, "RALPH_NTFY_TOKEN="+server.token)
		p.Contains(p.Sh("ralph bot status"), "takes no answers")
		p.Exits(4, "ralph run -H ask.yml --wait=false")
		phone.count(2, "Which colour.*`ralph answer`.$")
		for _, n := range phone.notes() {
			if len(n.buttons) > 0 || strings.Contains(n.raw, server.token) {
				t.Errorf("an open topic shows %s", n.raw)
			}
		}
	})

	t.Run("an outage and a KILL lose and double nothing", func(t *testing.T) {
		const topic = "a1b2c3d4e5f6g7h8outage"
		var up atomic.Bool
		proxy := httputil.NewSingleHostReverseProxy(testkit.Must(url.Parse(server.url)))
		proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if up.Load() {
				proxy.ServeHTTP(w, r)
			} else {
				http.Error(w, `{"error": "no way to `+topic+`"}`, http.StatusBadGateway)
			}
		}))
		t.Cleanup(front.Close)
		p, phone := newProject(t, nowhere(), "notify: {ntfy: '"+front.URL+"/"+topic+"'}"), server.screen(t, topic)
		p.Contains(p.Exits(1, "ralph run -H fail.yml >> ~/log 2>&1 || { cat ~/log; exit 1; }"), "cannot send through ntfy")
		p.Exits(4, "ralph run -H ask.yml --wait=false")
		up.Store(true)
		daemon := p.start("bot daemon")
		question := phone.shows(1, `Which colour`)
		p.Await(`grep -q '"told":{"1\.' .git/ralph/phone/*/told.json`)
		p.Check(daemon.Process.Kill())
		question.buttons[1]()
		daemon = p.start("bot daemon")
		phone.shows(1, `my café: completed`)
		p.Check(daemon.Process.Signal(syscall.SIGTERM))
		p.succeeds(daemon)
		phone.count(1, `tests failed with exit status 1`)
		phone.count(1, `a question from`)
		phone.count(1, `my café: completed`)
		phone.count(0, `RAWOUTPUT`)
		p.keeps(topic)
	})

	t.Run("the queue stays for an answer", func(t *testing.T) {
		p, phone := setUp(t, "a1b2c3d4e5f6g7h8queue")
		p.Sh("cp PROMPT.md shed.md; ralph queue add shed.md -H ask.yml")
		queue := p.start("queue run")
		question := phone.shows(1, `Which colour`)
		p.Await("ralph queue list | grep -q '1 waiting'")
		question.buttons[1]()
		p.succeeds(queue)
		phone.count(1, `shed is done`)
		phone.count(1, `the queue has ended \(completed\)\n1 done`)
		phone.count(0, `my café: completed`)
	})
}

func TestTelegram(t *testing.T) {
	t.Parallel()
	api := startTelegram(t)
	var bots atomic.Int32
	setUp := func(t *testing.T, robot string) (project, *person) {
		return newProject(t, api, "RObot: {enabled: true, "+robot+"}"), newPerson(t, api, fmt.Sprint(bots.Add(1), ":hush-hush"), 7)
	}
	paired := func(t *testing.T, robot string) (project, *person) {
		p, me := setUp(t, robot)
		p.Sh("ralph bot onboard --chat-id 7 --token " + me.token)
		return p, me
	}

	t.Run("only the chat that sent the code is obeyed", func(t *testing.T) {
		p, me := setUp(t, "")
		p.Env = append(p.Env, "RALPH_TELEGRAM_BOT_TOKEN="+me.token)
		stranger := newPerson(t, api, me.token, 8)
		stranger.say("/start")
		onboard := p.start("bot onboard")
		p.Await("grep -q 'this code' ~/log")
		me.say("/start " + strings.TrimSpace(p.Sh("sed -n 's/.*this code: //p' ~/log")))
		p.succeeds(onboard)
		p.Contains(p.Sh("ralph bot status; ralph bot test Hello; ! grep hush ~/.ralph/telegram.json"), "obeys the chat 7")
		me.shows(1, "Hello")

		me.sendAt(time.Now().Add(-time.Minute), "/stop @earlier", nil)
		run := p.start("run -H ask.yml")
		question := me.shows(1, `Which colour`)
		me.shows(1, "nothing was done: /stop @earlier")
		stranger.tap(question.raw)
		stranger.replyTo(question, "blue")
		stranger.say("/stop")
		question.buttons[2]()
		p.succeeds(run)
		p.Contains(p.Sh("cat ~/chosen"), "green")
		stranger.count(0, "")
		p.keeps("hush-hush")
	})

	t.Run("a reply answers, and other text guides", func(t *testing.T) {
		p, me := paired(t, "checkin_interval_seconds: 1")
		p.Env = append(p.Env, "RALPH_TELEGRAM_BOT_TOKEN="+me.token)
		run := p.start("run -H agent.yml")
		question := me.shows(1, `a question from.*Which wood`) // a check-in may quote it first
		me.say("Use screws")
		me.shows(1, "a question is still open")
		me.say("@primary Mind the cat")
		me.replyTo(question, "Oak, please")
		p.Await("grep -q 'Oak, please' ~/prompt && grep -q 'Use screws' ~/prompt && grep -q 'Mind the cat' ~/prompt")
		me.shows(1, `Now: #2 builder`)
		me.count(0, "I am 42")
		for command, response := range map[string]string{"/tail": "I am 42", "/tasks": "no tasks", "/help": "/tail: ", "/status @none": "0 runs match"} {
			before := len(me.matching(response))
			me.say(command)
			me.shows(before+1, response)
		}
		me.say("/stop")
		me.shows(1, "The run stops when")
		p.Check(run.Process.Signal(syscall.SIGTERM))
		_ = run.Wait()
		p.keeps("hush-hush")
	})

	t.Run("a timeout passes over an agent's question, and never a hat's", func(t *testing.T) {
		p, me := paired(t, "timeout_seconds: 0.01")
		p.Sh("touch ~/go")
		holder := p.start("run -H ask.yml")
		question := me.shows(1, `Which colour`)
		p.succeeds(p.start("run -H agent.yml"))
		p.Contains(p.Sh("cat ~/prompt"), "Nobody answered within")
		me.shows(1, "the agent decides: Which wood")
		question.buttons[1]()
		p.succeeds(holder)
		p.Contains(p.Sh("cat ~/chosen"), "red")
	})

	t.Run("a run takes the bridge over", func(t *testing.T) {
		p, me := paired(t, "")
		daemon := p.start("bot daemon")
		p.Await("grep -q 'in touch' ~/log")
		me.say("/status")
		me.shows(1, "Nothing has run")
		p.Contains(p.Exits(1, "ralph bot onboard --chat-id 8"), "is using this bot")
		run := p.start("run -H ask.yml")
		question := me.shows(1, `Which colour`)
		p.Check(daemon.Process.Signal(syscall.SIGTERM))
		p.succeeds(daemon)
		me.replyTo(question, "2")
		p.succeeds(run)
		me.count(1, `a question from`)
		me.count(1, `Nothing has run|nothing was done|State: waiting`) // the run read on from where the daemon was
		me.count(1, `my café: completed`)
	})

	t.Run("the queue is shown and stopped", func(t *testing.T) {
		p, me := paired(t, "")
		p.Sh(`cat > each.yml <<-END
			version: 1
			event_loop: {starting_event: go}
			hats:
			  walls: {triggers: [go], for_each: {items: "['north', 'south']", start: one, ok: [built], done: LOOP_COMPLETE}}
			  check: {triggers: [one], ask: {question: Is it up, choices: {built: {}}}}
			END
			cp PROMPT.md shed.md; ralph queue add shed.md -H each.yml`)
		queue := p.start("queue run")
		me.shows(1, "Is it up")
		p.Await("ralph queue list | grep -q '1 waiting'")
		me.say("/status")
		me.shows(1, "The queue is running: 1 waiting.*shed waits: .*Is it up$")
		me.say("/tasks")
		me.shows(1, "0 of 2 done.*north: .*south: ")
		me.say("/stop")
		me.shows(1, `the queue has ended \(waiting\)`)
		_ = queue.Wait()
	})

	t.Run("a bot serves one project, and its token one server", func(t *testing.T) {
		p, me := paired(t, "")
		p.Contains(p.Exits(1, "RALPH_TELEGRAM_API_URL="+nowhere()+" ralph bot onboard --chat-id 7"), "the bot has no token")
		p.Contains(p.Sh("git init -q ../other; cd ../other; ralph bot onboard --chat-id 7 --token "+me.token), "my café has it no more")
		p.Contains(p.Exits(1, "ralph bot status"), "no chat is paired")
	})
}

func TestAnEndingHasItsPullRequest(t *testing.T) {
	phone, topic := startInbox(t)
	p, site := newProject(t, nowhere(), "notify: {ntfy: '"+topic+"'}"), forgetest.GitHub(t)
	p.Env = append(p.Env, site.TokenVar+"="+site.Token)
	p.Sh(`echo 'forge: {kind: github}' >> ralph.yml; cp PROMPT.md shed.md
		sed 's/command: .*\], ok/command: "echo wall >> shed.txt", ok/' fail.yml > build.yml
		git add -A; git commit -qm Build; git remote add origin ` + site.Remote() + `; git push -q ` + site.RemoteOf(forgetest.Owner) + ` main`)
	site.Intercept(forgetest.Failing(http.StatusForbidden, "POST /api/v3/repos/"+site.Repo+"/pulls"))
	p.Exits(1, "ralph run --pr -H build.yml")
	p.Sh("git switch -q main; ralph queue add shed.md -H build.yml; ! ralph queue run --pr; git switch -q -")
	phone.count(1, `completed\nPR: not delivered`)
	phone.count(1, `shed is done\nPR: not delivered`)
	site.Intercept(nil)
	p.Sh("ralph run --continue; git switch -q main; ralph queue run --pr")
	phone.count(1, `completed\nPR: http\S+/1 \(a draft\)\n`)
	phone.count(1, `shed is done\nPR: http\S+/2 \(a draft\)\n`)
	phone.count(4, `PR: `)
}

func TestAnUnpairedBotOnlyWarns(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was called") }))
	t.Cleanup(api.Close)
	p := newProject(t, api.URL, "")
	p.Sh(`echo 'RObot: {enabled: true, timeout_seconds: [soon], telegram: {bot_token: "1:hush-hush"}}' >> ralph.yml`)
	said := p.Exits(4, "ralph run -H ask.yml")
	p.Contains(said, "no chat is paired", "timeout_seconds must be", "agents can read this token")
	checked := p.Sh("ralph preflight -H ask.yml; ralph answer red; ralph run --continue; cat .git/ralph/runs/*/journal.jsonl")
	p.Contains(checked, "no chat is paired")
	if all := said + checked; strings.Contains(all, "hush") || strings.Contains(all, "was edited") {
		t.Error(all)
	}
}

func TestAServiceThatHangsStopsNoRun(t *testing.T) {
	released := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-released }))
	t.Cleanup(server.Close)
	t.Cleanup(func() { close(released) })
	p := newProject(t, server.URL, "notify: {ntfy: '"+server.URL+"/a1b2c3d4e5f6g7h8'}")
	run := p.start("run -H ask.yml")
	p.Await("ralph answer red")
	p.succeeds(run)
	p.Contains(p.Sh("cat ~/log"), "the phone's service is slow")
}

func TestWhichTopicsAreSecret(t *testing.T) {
	server := nowhere()
	p := newProject(t, server, "")
	outside := filepath.Join(p.Home, "settings.yml")
	for _, c := range []struct{ file, topic, warning string }{
		{outside, "9f86d081884c7d659a2feaa0c55ad015", ""},
		{outside, "shed-Xk3PqLm9TvRw2Zab", ""},
		{outside, "mynightlybuilds2026", "neither secret"},
		{"inside.yml", "9f86d081884c7d659a2feaa0c55ad015", "neither secret"},
		{outside, "topic?auth=hush", "write it as https://SERVER/TOPIC"},
		{outside, "", "write it as https://SERVER/TOPIC"},
	} {
		said := p.Sh(fmt.Sprintf("{ cat ralph.yml; echo 'notify: {ntfy: \"%s/%s\"}'; } > %s; ralph preflight -H ask.yml -c %[3]s", server, c.topic, c.file))
		if !strings.Contains(said, c.warning) || strings.Contains(said, "[phone]") != (c.warning != "") || c.topic != "" && strings.Contains(said, c.topic) {
			t.Errorf("%v:\n%s", c, said)
		}
	}
}
