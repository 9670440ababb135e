package modelserver

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// conversations holds the same request, less its opening brace, in each dialect.
var conversations = map[string]string{
	"/v1/messages": `"model":"m","tools":[{"name":"Bash"}],"messages":[
		{"role":"user","content":"build it"},{"role":"assistant","content":"ok"},
		{"role":"user","content":[{"type":"tool_result","content":[{"type":"text","text":"PASS"}]}]}]}`,
	"/v1/responses": `"model":"m","input":[{"tools":[{"name":"group","tools":[{"name":"exec"}]}]},
		{"role":"user","content":[{"text":"build it"}]},{"type":"custom_tool_call_output","output":"PASS"}]}`,
	"/v1/chat/completions": `"model":"m","tools":[{"function":{"name":"bash"}}],"messages":[
		{"role":"system","content":"obey"},{"role":"user","content":"build it"},{"role":"tool","content":"PASS"}]}`,
	"/v1beta/models/m:generateContent": `"tools":[{"functionDeclarations":[{"name":"run_shell_command"}]}],"contents":[
		{"role":"user","parts":[{"text":"build it"}]},{"role":"user","parts":[{"functionResponse":{"response":{"output":"PASS"}}}]}]}`,
}

func start(t *testing.T, script Script) *Server {
	s := Start(script)
	t.Cleanup(s.Close)
	return s
}

func post(ctx context.Context, s *Server, path, body string) (status int, text string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL("cli")+path, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	response, err := s.http.Client().Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return response.StatusCode, string(data), err
}

func TestEveryDialectLooksTheSameToTheScript(t *testing.T) {
	for path, body := range conversations {
		for _, opening := range []string{`{`, `{"stream":true,`} {
			s := start(t, func(Request) Reply { return Reply{Text: "next", Shell: "make all"} })
			_, text, err := post(t.Context(), s, path, opening+body)
			if err != nil || !strings.Contains(text, "next") || !strings.Contains(text, "make all") {
				t.Errorf("%s: %v, with the reply %s", path, err, text)
			}
			want := []Request{{CLI: "cli", Model: "m", Prompt: "build it", Results: []string{"PASS"}}}
			if diff := cmp.Diff(want, s.Requests(), cmpopts.AcyclicTransformer("trim", strings.TrimSpace)); diff != "" {
				t.Errorf("%s: %s", path, diff)
			}
		}
	}
}

func TestEveryDialectHasEveryFailure(t *testing.T) {
	for _, failure := range []Failure{Unauthorized, RateLimited, UsageLimit, ServerError, Overloaded, ContextTooLong} {
		s := start(t, func(Request) Reply { return Reply{Fail: failure} })
		for path, body := range conversations {
			status, text, err := post(t.Context(), s, path, "{"+body)
			if err != nil || status < 400 && !strings.Contains(text, "response.failed") {
				t.Errorf("%s, %s: %v, %d %s", path, failure, err, status, text)
			}
		}
	}
}

func TestSideRequestsSkipTheScript(t *testing.T) {
	s := start(t, func(Request) Reply { return Reply{Fail: ServerError} })
	status, _, err := post(t.Context(), s, "/v1/chat/completions", `{"messages":[{"role":"user","content":"a title?"}]}`)
	if err != nil || status != http.StatusOK || len(s.Requests()) != 0 {
		t.Errorf("%v, status %d, requests %v", err, status, s.Requests())
	}
}

func TestAStallLastsUntilTheClientLeaves(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	s := start(t, func(Request) Reply { leave(); return Reply{Stall: true} })
	if _, _, err := post(ctx, s, "/v1/messages", "{"+conversations["/v1/messages"]); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
