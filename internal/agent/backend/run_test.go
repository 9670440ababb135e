package backend

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/dev/testkit"
)

const testPrompt = "# Task\nSend <event topic=\"echoed\">x</event>, then say\nLOOP_COMPLETE\n"

// fake returns a request in which a shell script stands in for the CLI. In it,
// `replay FORMAT/CASE` prints a recorded stream.
func fake(t testing.TB, name, body string) Request {
	dir := t.TempDir()
	recordings, _ := filepath.Abs("../stream/testdata")
	testkit.Write(t, filepath.Join(dir, "agent"), "#!/bin/sh\nreplay() { cat \"$RECORDINGS/$1.jsonl\"; }\n"+body, 0o700)
	testkit.Write(t, filepath.Join(dir, "prompt"), testPrompt, 0o700)
	return Request{
		Agent: Agent{Name: name, Root: dir, Launch: hats.Launch{Command: "./agent"}},
		Dir:   dir, Env: []string{"PATH=" + os.Getenv("PATH"), "RECORDINGS=" + recordings},
		PromptFile: filepath.Join(dir, "prompt"), StdoutLog: filepath.Join(dir, "out"), StderrLog: filepath.Join(dir, "err"),
	}
}

func (r Request) file(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.Dir, name))
	return string(content)
}

func mustRun(ctx context.Context, t testing.TB, r Request, report func(stream.Record)) stream.TurnResult {
	t.Helper()
	result, err := Run(ctx, r, report)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantFailure(t *testing.T, result stream.TurnResult, class stream.Class, words string) {
	t.Helper()
	if f := result.Failure; f == nil || f.Class != class || !strings.Contains(f.Message, words) {
		t.Errorf("failure %+v, want %s with %q", f, class, words)
	}
}

// TestEveryBackend checks that each gets the whole prompt, in the right folder,
// and that its log reads back as the turn that it was.
func TestEveryBackend(t *testing.T) {
	for _, c := range builtins {
		if c.name == Script {
			continue // cmd/ralph tests it, since it is that program
		}
		t.Run(c.name, func(t *testing.T) {
			body := `for last; do :; done
				case ` + c.promptMode + `. in arg.) printf %s "$last" ;; file.) cat "$last" ;; *) cat ;; esac >got
				`
			switch c.format {
			case stream.ACP:
				body = acpAgent
			case stream.Plain:
				body += "cat got; echo All done. LOOP_COMPLETE"
			default:
				body += "replay " + c.name + "/tool"
			}
			r := fake(t, c.name, "env >env\n"+body)
			r.Env = append(r.Env, "CLAUDECODE=1", "PWD=/stale")
			result := mustRun(t.Context(), t, r, nil)
			if result.Failure != nil || result.Final != "All done. LOOP_COMPLETE" || len(result.Tags) > 0 {
				t.Errorf("result %+v, failure %+v", result, result.Failure)
			}
			if got := r.file("got"); got != testPrompt && !strings.Contains(got, `then say\nLOOP_COMPLETE\n"`) {
				t.Errorf("the agent got %q", got)
			}
			if env := r.file("env"); strings.Contains(env, "CLAUDECODE=") || !strings.Contains(env, "PWD="+r.Dir) {
				t.Errorf("environment:\n%s", env)
			}
			replayed, err := Replay(r.Format(), r.StdoutLog, nil)
			if err != nil || replayed.Usage != result.Usage || !strings.HasSuffix(replayed.Final, result.Final) {
				t.Errorf("replayed %+v, %v", replayed, err)
			}
		})
	}
}

// acpAgent asks for a file, which it was not offered, and for permission.
const acpAgent = `
reply() { echo '{"jsonrpc":"2.0","id":'"$(printf %s "$1" | sed 's/.*"id":\([0-9]*\).*/\1/')"','"$2"'}'; }
read -r line; reply "$line" '"result":{"protocolVersion":1}'
read -r line
if [ -n "$LOGGED_OUT" ]; then reply "$line" '"error":{"code":-32000,"message":"Who are you?"}'; exec cat >/dev/null; fi
reply "$line" '"result":{"sessionId":"s"}'
read -r line; printf %s "$line" >got
echo '{"jsonrpc":"2.0","id":"f","method":"fs/read_text_file","params":{"sessionId":"s","path":"/x"}}'
read -r _
[ -z "$ANNOUNCED" ] || echo '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"tool_call","toolCallId":"c","title":"a call","kind":"'$ANNOUNCED'"}}}'
echo '{"jsonrpc":"2.0","id":"p","method":"session/request_permission","params":{"sessionId":"s","toolCall":{"toolCallId":"c"'${REPEATED-,\"kind\":\"execute\"}'},"options":[{"optionId":"always","name":"A","kind":"allow_always"},{"optionId":"yes","name":"Y","kind":"allow_once"},{"optionId":"no","name":"N","kind":"reject_once"}]}}'
read -r answer; printf %s "$answer" >answer
yes "$(replay acp/tool | grep user_message_chunk)" | head -n 3000
replay acp/tool | grep session/update
reply "$line" '"result":{"stopReason":"end_turn"}'
cat >/dev/null; exit 1`

func TestACP(t *testing.T) {
	r := fake(t, "acp", acpAgent)
	if result := mustRun(t.Context(), t, r, nil); !strings.Contains(r.file("answer"), `"yes"`) || result.Denied != nil {
		t.Errorf("answer %s, denied %q", r.file("answer"), result.Denied)
	}
	r.DisallowedTools = []string{"Execute"}
	if result := mustRun(t.Context(), t, r, nil); !strings.Contains(r.file("answer"), `"no"`) || !slices.Equal(result.Denied, []string{"execute"}) {
		t.Errorf("answer %s, denied %q", r.file("answer"), result.Denied)
	}
	r.Env = append(r.Env, "LOGGED_OUT=1")
	wantFailure(t, mustRun(t.Context(), t, r, nil), stream.Login, "Who are you?")
	wantFailure(t, mustRun(t.Context(), t, fake(t, "acp", "echo broken >&2; exit 3"), nil), stream.Crash, "broken (exit status 3)")
}

func TestAnACPRequestWithOnlyAnIDIsJudgedByItsCall(t *testing.T) {
	for _, c := range []struct{ announced, disallowed, want string }{
		{"execute", "execute", "no"},
		{"read", "execute", "yes"},
		{"", "execute", "no"},
		{"", "", "yes"},
	} {
		r := fake(t, "acp", acpAgent)
		r.Env, r.DisallowedTools = append(r.Env, "REPEATED=", "ANNOUNCED="+c.announced), strings.Fields(c.disallowed)
		if result := mustRun(t.Context(), t, r, nil); !strings.Contains(r.file("answer"), `"`+c.want+`"`) || (result.Denied != nil) != (c.want == "no") {
			t.Errorf("%+v: answer %s, denied %q", c, r.file("answer"), result.Denied)
		}
	}
}

func TestALingeringAgentsTurnStands(t *testing.T) {
	r := fake(t, "claude", "trap '' INT TERM; replay claude/tool; while :; do sleep 1; done")
	r.Grace = 20 * time.Millisecond
	if result := mustRun(t.Context(), t, r, nil); result.Failure != nil || result.Usage.CostUSD != 0.00696 {
		t.Errorf("result %+v, failure %+v", result, result.Failure)
	}
}

func feed(w *watcher, p []byte) { _, _ = w.Write(p) }

func TestAnAgentThatGoesBackToWorkIsNotStopped(t *testing.T) {
	w := &watcher{Decoder: stream.NewDecoder(stream.Claude, "", nil), grace: time.Hour}
	if feed(w, []byte(`{"type":"result"}`+"\n")); w.linger == nil {
		t.Fatal("no grace began")
	}
	if feed(w, []byte(`{"type":"system","subtype":"init"}`+"\n")); w.linger != nil {
		t.Error("the grace runs on")
	}
}

func TestFutileRetriesAreCutShort(t *testing.T) {
	for recording, class := range map[string]stream.Class{
		"claude/401": stream.Login, "codex/no-server": stream.Network, "opencode/context": stream.ContextOverflow,
	} {
		r := fake(t, filepath.Dir(recording), "replay "+recording+` | grep -v '"result"'; exec sleep 1000`)
		wantFailure(t, mustRun(t.Context(), t, r, nil), class, "")
	}
}

func TestInterruptingClaudeKeepsItsCost(t *testing.T) {
	r := fake(t, "claude", `trap 'replay claude/sigint | tail -n 1; exit 0' INT
		replay claude/sigkill; while :; do sleep 0.05; done`)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r.Grace = time.Minute
	result := mustRun(ctx, t, r, func(stream.Record) { interrupt() })
	wantFailure(t, result, stream.Interrupted, "")
	if result.Usage.CostUSD != 0.00348 {
		t.Errorf("usage %+v", result.Usage)
	}
}

func TestTimeouts(t *testing.T) {
	r := fake(t, Custom, "exec sleep 1000")
	r.Timeout = time.Millisecond
	wantFailure(t, mustRun(t.Context(), t, r, nil), stream.WallTimeout, "timeout of 1ms")
	r.Timeout, r.IdleTimeout = 0, time.Millisecond
	wantFailure(t, mustRun(t.Context(), t, r, nil), stream.IdleTimeout, "nothing for 1ms")
}

func TestSetupFailuresNameTheCure(t *testing.T) {
	r := fake(t, "claude", `cat "$RECORDINGS/claude/root.stderr" >&2; exit 1`)
	wantFailure(t, mustRun(t.Context(), t, r, nil), stream.Setup, "root/sudo privileges for security reasons (exit status 1); "+rootCure)
	r.Command, r.Env = "", []string{"PATH=" + t.TempDir()}
	wantFailure(t, mustRun(t.Context(), t, r, nil), stream.Setup, "npm install -g @anthropic-ai/claude-code")
	other := fake(t, "forge", `echo "error: unexpected argument '-p' found" >&2; exit 2`)
	wantFailure(t, mustRun(t.Context(), t, other, nil), stream.Setup, "another tool of that name")
	r.Name = "cluade"
	wantFailure(t, mustRun(t.Context(), t, r, nil), stream.Setup, `did you mean "claude"?`)
}

func TestAPromptTooLargeForAnArgumentIsPointedAt(t *testing.T) {
	r := fake(t, Custom, `printf '%s\n' "$@" >args`)
	r.Args, r.PromptFlag = []string{"go"}, "-p"
	testkit.Write(t, r.PromptFile, strings.Repeat("x", maxArgument+1), 0o700)
	mustRun(t.Context(), t, r, nil)
	if args := r.file("args"); !strings.HasPrefix(args, "go\n-p\n") || !strings.HasSuffix(args, " "+r.PromptFile+"\n") {
		t.Errorf("arguments %.200q", args)
	}
}

func TestADefinedBackend(t *testing.T) {
	r := fake(t, "mine", `echo "$FLAVOUR" "$@" >args; replay codex/tool`)
	r.Command, r.Model, r.Args, r.Wrapper = "", "big", []string{"-v"}, []string{"env"}
	r.Defined = map[string]hats.BackendDef{"mine": {
		Command: "./agent", Args: []string{"go"}, PromptMode: "file", PromptFlag: "-f", Output: "codex", ModelFlag: "-M",
		Env: map[string]string{"FLAVOUR": "mint"},
	}}
	result := mustRun(t.Context(), t, r, nil)
	if diff := cmp.Diff("mint go -M big -v -f "+r.PromptFile+"\n", r.file("args")); diff != "" || result.Usage.Output != 100 {
		t.Errorf("%+v\n%s", result, diff)
	}
}

func TestCopilotsTokensComeFromItsUsageFile(t *testing.T) {
	r := fake(t, "copilot", `for last; do :; done; replay copilot/tool
		echo '{"modelMetrics":{"m":{"usage":{"inputTokens":2000,"outputTokens":100,"cacheReadTokens":800}}}}' >"$last"`)
	if got := mustRun(t.Context(), t, r, nil).Usage; got != (stream.Usage{Input: 1200, Cached: 800, Output: 100}) {
		t.Errorf("usage %+v", got)
	}
}

// BenchmarkFlood is 200 MB of assistant text in 2 KB lines, beside a bare pipe.
func BenchmarkFlood(b *testing.B) {
	line := `{"type":"assistant","message":{"content":[{"type":"text","text":"` + strings.Repeat("word ", 400) + `"}]}}` + "\n"
	r := fake(b, "claude", `cat >/dev/null; cat flood; echo '{"type":"result"}'`)
	testkit.Write(b, filepath.Join(r.Dir, "flood"), strings.Repeat(line, 200_000_000/len(line)), 0o700)
	b.Run("pipe", func(b *testing.B) {
		for b.Loop() {
			if err := exec.Command("sh", "-c", `cd "$0"; ./agent <prompt | cat >/dev/null`, r.Dir).Run(); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("ralph", func(b *testing.B) {
		for b.Loop() {
			mustRun(b.Context(), b, r, nil)
		}
	})
}
