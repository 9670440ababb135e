package mcp_test

import (
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestMain(m *testing.M) { scenario.Main(m) }

type object = map[string]any

// A client holds each reply to its tool's schema.
type client struct {
	*scenario.Project
	server  *exec.Cmd
	session *sdk.ClientSession
	replies map[string]*jsonschema.Resolved
}

// connect starts a server outside the project.
func connect(p *scenario.Project) *client {
	return connectTo(p, `cd ..; exec ralph mcp serve --workspace-root "$(basename "$OLDPWD")"`)
}

func connectTo(p *scenario.Project, server string) *client {
	c := &client{Project: p, server: p.Command(server), replies: map[string]*jsonschema.Resolved{}}
	transport := &sdk.CommandTransport{Command: c.server, TerminateDuration: scenario.Patience}
	c.session = testkit.Must(sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(p.Context(), transport, nil))
	p.Cleanup(func() { _ = c.session.Close() })
	for _, tool := range testkit.Must(c.session.ListTools(p.Context(), nil)).Tools {
		var schema jsonschema.Schema
		p.Check(json.Unmarshal(testkit.Must(json.Marshal(tool.OutputSchema)), &schema))
		c.replies[tool.Name] = testkit.Must(schema.Resolve(nil))
	}
	return c
}

// try waits for work that is slow, and returns the text of a reply or an error.
func (c *client) try(tool string, args object) (text string, failed bool) {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
	c.Check(err)
	text = result.Content[0].(*sdk.TextContent).Text
	if !result.IsError {
		c.Check(c.replies[tool].Validate(result.StructuredContent))
		c.same(result.StructuredContent, gjson.Parse(text).Value())
	}
	if gjson.Get(text, "unfinished").Bool() {
		return c.try(tool, object{"cursor": gjson.Get(text, "next_cursor").Str})
	}
	return text, result.IsError
}

// call joins the pages of a reply, which must be no error.
func (c *client) call(tool string, args object) gjson.Result {
	c.Helper()
	whole := object{}
	for more := true; more; {
		text, failed := c.try(tool, args)
		if failed || len(text) > 21_000 {
			c.Fatalf("%s gave %d bytes: %.2000s", tool, len(text), text)
		}
		page := gjson.Parse(text).Value().(object)
		args, more = object{"cursor": page["next_cursor"]}, page["next_cursor"] != nil
		delete(page, "next_cursor")
		for name, part := range page {
			switch before := whole[name].(type) {
			case string:
				whole[name] = before + part.(string)
			case []any:
				whole[name] = append(before, part.([]any)...)
			default:
				whole[name] = part
			}
		}
	}
	return gjson.ParseBytes(testkit.Must(json.Marshal(whole)))
}

func (c *client) refused(tool string, args object, wants ...string) {
	c.Helper()
	text, failed := c.try(tool, args)
	if c.Contains(text, wants...); !failed {
		c.Errorf("%s is not refused: %s", tool, text)
	}
}

// settled waits for a run to end or to ask, and holds it to a reason.
func (c *client) settled(id, reason string) gjson.Result {
	c.Helper()
	for {
		// A run that ends in order to ask is live for a moment longer.
		if status := c.call("run_wait", object{"id": id}); !status.Get("live").Bool() || status.Get("reason").Str == "question" && reason == "question" {
			c.same(status.Get("reason").Str, reason)
			return status
		}
	}
}

// prints holds a reply to the JSON of a command.
func (c *client) prints(reply gjson.Result, command string) {
	c.Helper()
	out, _ := c.Command(command).Output() // a verdict may exit 1
	c.same(reply.Value(), gjson.ParseBytes(out).Value())
}

func (c *client) same(got, want any) {
	c.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		c.Fatalf("-want +got:\n%.3000s", diff)
	}
}
