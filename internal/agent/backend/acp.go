package backend

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"

	acp "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"
)

// A conversation is the client's half of one turn in the Agent Client
// Protocol. It only keeps the agent going: what the agent says, errors
// included, is read from its output as for any other CLI.
type conversation struct {
	agent       Agent
	dir, prompt string

	mu     sync.Mutex
	denied []string
	// kinds holds the kind of each call under way, by its id.
	kinds map[string]string
}

// hold asks for one turn, and returns when it is over or the agent has gone.
func (c *conversation) hold(toAgent io.WriteCloser, fromAgent io.Reader) {
	replies, sifted := io.Pipe()
	defer replies.Close()
	c.kinds = map[string]string{}
	connection := acp.NewConnection(c.serve, toAgent, replies)
	connection.SetLogger(slog.New(slog.DiscardHandler))
	go c.sift(sifted, fromAgent)

	ctx := context.Background() // the agent's end is what ends a request
	hello := acp.InitializeRequest{ProtocolVersion: acp.ProtocolVersionNumber}
	if connection.SendRequestNoResult(ctx, acp.AgentMethodInitialize, hello) != nil {
		return
	}
	session, err := acp.SendRequest[acp.NewSessionResponse](connection, ctx, acp.AgentMethodSessionNew,
		acp.NewSessionRequest{Cwd: c.dir, McpServers: []acp.McpServer{}})
	if err != nil {
		return
	}
	_ = connection.SendRequestNoResult(ctx, acp.AgentMethodSessionPrompt,
		acp.PromptRequest{SessionId: session.SessionId, Prompt: []acp.ContentBlock{acp.TextBlock(c.prompt)}})
}

// sift keeps session updates from the connection, which would close on too
// many, or on one too long.
func (c *conversation) sift(to *io.PipeWriter, from io.Reader) {
	defer to.Close()
	lines := bufio.NewReaderSize(from, 64<<10)
	for start, update := true, false; ; {
		piece, err := lines.ReadSlice('\n')
		if start {
			if update = gjson.GetBytes(piece, "method").Str == acp.ClientMethodSessionUpdate; update {
				c.noteCall(gjson.GetBytes(piece, "params.update"))
			}
		}
		if !update {
			_, _ = to.Write(piece) // after the turn, the rest is only drained
		}
		if start = bytes.HasSuffix(piece, []byte{'\n'}); !start && len(piece) < lines.Size() && err != nil {
			return
		}
	}
}

// noteCall remembers a call's kind, which a request for permission need not repeat.
func (c *conversation) noteCall(update gjson.Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	id, kind := strings.Clone(update.Get("toolCallId").Str), strings.Clone(update.Get("kind").Str)
	if status := update.Get("status").Str; status == "completed" || status == "failed" {
		delete(c.kinds, id)
	} else if id != "" && kind != "" {
		c.kinds[id] = kind
	}
}

// serve answers the agent's requests. It was offered no files and no terminal,
// so all it may ask for is permission.
func (c *conversation) serve(_ context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	if method != acp.ClientMethodSessionRequestPermission {
		return nil, acp.NewMethodNotFound(method)
	}
	var request acp.RequestPermissionRequest
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, acp.NewInvalidParams(err.Error())
	}
	// "Once" comes first: "always" would be written to the user's settings.
	wanted := []acp.PermissionOptionKind{acp.PermissionOptionKindAllowOnce, acp.PermissionOptionKindAllowAlways}
	if !c.allow(gjson.GetBytes(params, "toolCall")) {
		wanted = []acp.PermissionOptionKind{acp.PermissionOptionKindRejectOnce}
	}
	for _, kind := range wanted {
		for _, option := range request.Options {
			if option.Kind == kind {
				return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeSelected(option.OptionId)}, nil
			}
		}
	}
	return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeCancelled()}, nil
}

// allow decides on a call, and remembers a refusal. A call of no known kind
// might be of a forbidden one.
func (c *conversation) allow(call gjson.Result) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	const unknown = "a tool of unknown kind"
	kind := cmp.Or(call.Get("kind").Str, c.kinds[call.Get("toolCallId").Str], unknown)
	listed := slices.ContainsFunc(c.agent.DisallowedTools, func(tool string) bool { return kind == unknown || strings.EqualFold(tool, kind) })
	if c.agent.Permissions != none && !listed {
		return true
	}
	if !slices.Contains(c.denied, kind) {
		c.denied = append(c.denied, kind)
	}
	return false
}

func (c *conversation) refusals() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.denied)
}
