// Package forgetest gives a test a repository on a forge, on loopback: a fake of
// GitHub, or the real Gitea. On either, a test plays the people and the CI through
// the forge's own API, and can make the forge fail.
package forgetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/dev/testkit"
)

// The people. Ralph has the token of Bot, who may write and is no admin.
const (
	Owner    = "owner"
	Bot      = "bot"
	Stranger = "stranger"
)

// A Site is an empty repository on a forge. Its default branch is main.
type Site struct {
	// Kind, URL and Repo are as in the `forge` section.
	Kind, URL, Repo string
	// Token is Bot's, and TokenVar the variable for it.
	Token, TokenVar string

	t testing.TB
	// direct is the forge's address for the people, which never fails. api leads from there to the repository.
	direct, api string
	tokens      map[string]string
	fake        *gitHub

	mu        sync.Mutex
	intercept Interceptor
	requests  []string
}

// An Interceptor stands between ralph and the forge. It may answer for the forge,
// or call it, or both.
type Interceptor func(w http.ResponseWriter, r *http.Request, forge http.Handler)

// serve gives ralph an address of its own for the forge.
func (s *Site) serve(forge http.Handler) {
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		intercept := s.intercept
		s.requests = append(s.requests, r.Method+" "+r.URL.RequestURI())
		s.mu.Unlock()
		if intercept == nil {
			forge.ServeHTTP(w, r)
		} else {
			intercept(w, r, forge)
		}
	}))
	s.t.Cleanup(front.Close)
	s.URL, s.Token = front.URL, s.tokens[Bot]
}

// Intercept sets what stands between, which may be nil.
func (s *Site) Intercept(i Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = i
}

// Failing answers with a status where "METHOD /path" holds the text.
func Failing(status int, text string) Interceptor {
	return func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if strings.Contains(r.Method+" "+r.URL.Path, text) {
			w.WriteHeader(status)
		} else {
			forge.ServeHTTP(w, r)
		}
	}
}

// Requests lists ralph's so far, each as "METHOD /path?query".
func (s *Site) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Remote is the repository's URL for ralph. Git needs a token there.
func (s *Site) Remote() string { return s.URL + "/" + s.Repo + ".git" }

// RemoteOf is its URL with a person's token in it.
func (s *Site) RemoteOf(user string) string {
	return strings.Replace(s.direct, "://", "://"+user+":"+s.tokens[user]+"@", 1) + "/" + s.Repo + ".git"
}

// TokenOf returns a person's.
func (s *Site) TokenOf(user string) string { return s.tokens[user] }

// An Object is the body of a request or a reply.
type Object = map[string]any

// Call makes a request to the repository's API, such as "POST issues", which must succeed.
func (s *Site) Call(user, request string, body Object) gjson.Result {
	s.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	status, reply := send(method, strings.TrimSuffix(s.direct+s.api+"/"+path, "/"), s.tokens[user], body)
	if status >= http.StatusMultipleChoices {
		s.t.Fatalf("%s: status %d: %s", request, status, reply)
	}
	return reply
}

func send(method, address, token string, body Object) (int, gjson.Result) {
	var content io.Reader
	if body != nil {
		content = bytes.NewReader(testkit.Must(json.Marshal(body)))
	}
	req := testkit.Must(http.NewRequest(method, address, content))
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/json")
	resp := testkit.Must(http.DefaultClient.Do(req))
	defer resp.Body.Close()
	return resp.StatusCode, gjson.ParseBytes(testkit.Must(io.ReadAll(resp.Body)))
}

func at(request string, args ...any) string { return fmt.Sprintf(request, args...) }
