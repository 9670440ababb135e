// Package modelserver is a scripted language model on loopback, so that tests
// can drive real agent CLIs with no key and no cost. It speaks Anthropic
// Messages, OpenAI Responses, OpenAI Chat and Gemini.
package modelserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

// The usage that every reply reports.
const (
	InputTokens  = 1000 // CachedTokens among them
	CachedTokens = 400
	OutputTokens = 50
)

// Request is a call to the model, whatever its dialect.
type Request struct {
	CLI     string // the name given to URL
	Model   string
	Prompt  string   // all the user's messages, with what the CLI adds to them
	Results []string // the output of each tool call so far in this conversation
}

// Reply is the model's answer. One with no Shell, Read or Call ends the agent's turn.
type Reply struct {
	Text  string
	Shell string  // a command for whichever shell tool the CLI offers
	Read  string  // or a file for gemini's read_file
	Call  *Call   // or any other tool
	Fail  Failure // answer with this error instead
	Stall bool    // never answer
	Quota *Quota  // to report beside the answer
}

// A Call is of a tool, by the name under which the CLI offers it.
type Call struct {
	Tool string
	Args map[string]any
}

// Script decides each reply. Calls do not overlap, so it may keep state without
// a lock, and must not block. It is not asked about a CLI's side requests, such
// as for a title, which are those that offer no tools.
type Script func(Request) Reply

// Server is a running model.
type Server struct {
	http    *httptest.Server
	closing chan struct{}
	serial  atomic.Int64

	mu       sync.Mutex
	script   Script
	requests []Request
}

// Start listens on a free loopback port until Close.
func Start(script Script) *Server {
	s := &Server{script: script, closing: make(chan struct{})}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Close stops the server, dropping stalled requests.
func (s *Server) Close() {
	close(s.closing)
	s.http.Close()
}

// URL is the base address to give to the named CLI.
func (s *Server) URL(cli string) string { return s.http.URL + "/" + cli }

// Requests returns all that the script has been asked, in order.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	body := gjson.ParseBytes(raw)
	d := dialectOf(r.URL.Path)
	if d == nil || !body.IsObject() {
		writeJSON(w, http.StatusNotFound, object{"error": object{"message": "not scripted"}})
		return
	}
	request, tools := readRequest(d, r.URL.Path, body), offeredTools(body)
	reply := sideReply(body)
	if len(tools) > 0 {
		reply = s.ask(request)
	}
	if reply.Quota != nil {
		reply.Quota.setHeaders(w)
	}
	switch {
	case reply.Stall:
		select {
		case <-r.Context().Done():
		case <-s.closing:
		}
	case reply.Fail != "":
		d.fail(w, reply.Fail)
	default:
		a := answer{id: fmt.Sprint(s.serial.Add(1)), model: request.Model, text: reply.Text, call: shellCall(reply.Shell, tools)}
		if reply.Read != "" {
			a.call = &call{name: "read_file", args: object{"file_path": reply.Read}}
		} else if reply.Call != nil {
			a.call = &call{name: reply.Call.Tool, args: reply.Call.Args}
		}
		if body.Get("stream").Bool() || strings.HasSuffix(r.URL.Path, geminiStream) {
			d.stream(w, a)
		} else {
			writeJSON(w, http.StatusOK, d.whole(a))
		}
	}
}

func (s *Server) ask(request Request) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	return s.script(request)
}

func readRequest(d dialect, path string, body gjson.Result) Request {
	cli, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	_, named, _ := strings.Cut(path, "/models/")
	named, _, _ = strings.Cut(named, ":")
	said, results := d.read(body)
	return Request{CLI: cli, Model: cmp.Or(body.Get("model").Str, named), Prompt: strings.Join(said, "\n"), Results: results}
}

func sideReply(body gjson.Result) Reply {
	if body.Get("generationConfig.responseMimeType").Str == "application/json" {
		// gemini asks which model to use, and who should speak next.
		return Reply{Text: `{"complexity_reasoning":"-","complexity_score":1,"reasoning":"-","next_speaker":"user"}`}
	}
	return Reply{Text: "A scripted conversation"}
}

// object is a JSON object on its way out.
type object = map[string]any

func encode(value object) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // all values are literals of this package
	}
	return string(data)
}

func writeJSON(w http.ResponseWriter, status int, value object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(value))
}

// send writes server-sent events, named for their type where they have one.
func send(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}
