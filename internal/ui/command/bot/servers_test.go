package bot_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

type object = map[string]any

// freeAddress is on loopback, like every server here.
func freeAddress() string {
	listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

func serve(t *testing.T, address string, server *exec.Cmd) string {
	testkit.Check(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	await(t, server.Path+" listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return "http://" + address
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	if !scenario.Poll(holds) {
		t.Fatal("never true: " + what)
	}
}

func call(t *testing.T, method, url string, headers map[string]string, body string) []byte {
	t.Helper()
	req := testkit.Must(http.NewRequest(method, url, strings.NewReader(body)))
	for name, value := range headers {
		req.Header.Set(name, value)
	}
	resp := testkit.Must(http.DefaultClient.Do(req))
	defer resp.Body.Close()
	said := testkit.Must(io.ReadAll(resp.Body))
	if resp.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %s: %s", method, url, resp.Status, said)
	}
	return said
}

// A note is a message from ralph, as the phone shows it.
type note struct {
	text string
	// buttons are tapped by calling them.
	buttons []func()
	raw     string
}

// A screen lists the notes so far.
type screen struct {
	t     *testing.T
	notes func() []note
}

func (s screen) matching(pattern string) (found []note) {
	for _, n := range s.notes() {
		if regexp.MustCompile("(?s)" + pattern).MatchString(n.text) {
			found = append(found, n)
		}
	}
	return found
}

// shows waits for the nth note that matches.
func (s screen) shows(nth int, pattern string) note {
	s.t.Helper()
	defer func() {
		if s.t.Failed() {
			for _, n := range s.notes() {
				s.t.Log(n.text)
			}
		}
	}()
	await(s.t, fmt.Sprintf("the phone shows %d of %q", nth, pattern), func() bool { return len(s.matching(pattern)) >= nth })
	return s.matching(pattern)[nth-1]
}

func (s screen) count(want int, pattern string) {
	s.t.Helper()
	if found := s.matching(pattern); len(found) != want {
		s.t.Errorf("%d notes match %q, want %d: %v", len(found), pattern, want, found)
	}
}

// An ntfyServer is the real one. Its topics are open, but for "closed".
type ntfyServer struct{ url, token string }

func startNtfy(t *testing.T) ntfyServer {
	program, dir, address := testkit.Need(t, "ntfy"), t.TempDir(), freeAddress()
	settings := filepath.Join(dir, "server.yml")
	testkit.Write(t, settings, fmt.Sprintf("listen-http: %q\nbase-url: http://%[1]s\ncache-file: %[2]s/cache.db\nauth-file: %[2]s/auth.db\n"+
		"visitor-request-limit-exempt-hosts: 127.0.0.1\n", address, dir), 0o600)
	ntfy := func(command string, args ...string) *exec.Cmd {
		cmd := exec.Command(program, append([]string{command, "--config", settings}, args...)...)
		cmd.Env = []string{"HOME=" + dir, "NTFY_PASSWORD=password"}
		return cmd
	}
	url := serve(t, address, ntfy("serve"))
	var said []byte
	// Without a tier, ntfy now and then mixes a user up with a stranger at the same address.
	for _, line := range []string{"user add me", "tier add own", "user change-tier me own", "access everyone closed deny", "access me closed rw", "token add me"} {
		var err error
		args := strings.Fields(line)
		if said, err = ntfy(args[0], args[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("ntfy %v: %v: %s", args, err, said)
		}
	}
	return ntfyServer{url, regexp.MustCompile(`tk_\w+`).FindString(string(said))}
}

func (n ntfyServer) post(t *testing.T, topic, text string) {
	call(t, http.MethodPost, n.url+"/"+topic, nil, text)
}

func (n ntfyServer) screen(t *testing.T, topic string) screen {
	return screen{t, func() (notes []note) {
		for line := range bytes.Lines(call(t, http.MethodGet, n.url+"/"+topic+"/json?poll=1", map[string]string{"Authorization": "Bearer " + n.token}, "")) {
			var m struct {
				Title, Message string
				Actions        []struct {
					Method, URL, Body string
					Headers           map[string]string
				}
			}
			testkit.Check(t, json.Unmarshal(line, &m))
			shown := note{text: m.Title + "\n" + m.Message, raw: string(line)}
			for _, a := range m.Actions {
				shown.buttons = append(shown.buttons, func() { call(t, a.Method, a.URL, a.Headers, a.Body) })
			}
			notes = append(notes, shown)
		}
		return notes
	}}
}

// startInbox stands in for an ntfy that only takes messages, and returns a topic's URL.
func startInbox(t *testing.T) (screen, string) {
	var mu sync.Mutex
	var notes []note
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var m struct{ Title, Message string }
		if err := json.NewDecoder(r.Body).Decode(&m); err != nil {
			t.Error(err)
		}
		mu.Lock()
		defer mu.Unlock()
		notes = append(notes, note{text: m.Title + "\n" + m.Message})
	}))
	t.Cleanup(server.Close)
	return screen{t, func() []note {
		mu.Lock()
		defer mu.Unlock()
		return notes
	}}, server.URL + "/open"
}

// startTelegram runs npm's telegram-test-api, which `make telegram` installs.
func startTelegram(t *testing.T) string {
	node, module, address := testkit.Need(t, "node"), os.Getenv("RALPH_TEST_TELEGRAM"), freeAddress()
	testkit.NeedFile(t, module)
	host, port, _ := strings.Cut(address, ":")
	// It forgets an update once anyone has asked, even a reader that is gone. Telegram goes by the offset.
	const script = `const [, from, host, port] = process.argv, Server = require(from)
		const server = new Server({host, port: +port, storeTimeout: 3600}), {response} = server.webServer, {json} = response
		server.getUpdates = token => server.storage.userMessages.filter(u => u.botToken == token).map(Server.formatUpdate)
		response.json = function (body) {
			if (this.req.path.endsWith('/getUpdates')) body.result = body.result.filter(u => u.update_id >= this.req.body.offset)
			return json.call(this, body)
		}
		server.start()`
	return serve(t, address, exec.Command(node, "-e", script, module, host, port))
}

// A person writes to a bot from one chat.
type person struct {
	screen
	api, token string
	chat       int
}

func newPerson(t *testing.T, api, token string, chat int) *person {
	p := &person{api: api, token: token, chat: chat}
	p.screen = screen{t, p.read}
	return p
}

func (p *person) post(path string, body object) []byte {
	return call(p.t, http.MethodPost, p.api+path, map[string]string{"Content-Type": "application/json"}, string(testkit.Must(json.Marshal(body))))
}

func (p *person) sendAt(at time.Time, text string, quoted *note) {
	m := object{"botToken": p.token, "chat": object{"id": p.chat}, "date": at.Unix(), "text": text}
	if quoted != nil {
		m["reply_to_message"] = object{"text": quoted.text}
	}
	p.post("/sendMessage", m)
}

func (p *person) say(text string)             { p.sendAt(time.Now(), text, nil) }
func (p *person) replyTo(n note, text string) { p.sendAt(time.Now(), text, &n) }

func (p *person) tap(data string) {
	p.post("/sendCallback", object{"botToken": p.token, "message": object{"chat": object{"id": p.chat}}, "data": data})
}

func (p *person) read() (notes []note) {
	var history struct {
		Result []struct {
			Message struct {
				ChatID int `json:"chat_id"`
				Text   string
				Markup struct {
					Rows [][]struct {
						Data string `json:"callback_data"`
					} `json:"inline_keyboard"`
				} `json:"reply_markup"`
			}
		}
	}
	testkit.Check(p.t, json.Unmarshal(p.post("/getUpdatesHistory", object{"token": p.token}), &history))
	for _, u := range history.Result {
		if m := u.Message; m.ChatID == p.chat {
			shown := note{text: m.Text}
			for _, row := range m.Markup.Rows {
				shown.buttons, shown.raw = append(shown.buttons, func() { p.tap(row[0].Data) }), row[0].Data
			}
			notes = append(notes, shown)
		}
	}
	return notes
}
