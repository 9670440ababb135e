package released

import (
	"encoding/json"
	"net"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/mcp"
)

// mcpTools gives each tool's arguments with their types, and the fields at the top of its reply.
func mcpTools(t *testing.T) names {
	ours, theirs := net.Pipe()
	go func() { _ = mcp.Serve(t.Context(), ops.Caller{}, theirs, theirs) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: ours, Writer: ours}, nil)
	testkit.Check(t, err)
	defer session.Close()
	found := names{}
	for _, tool := range testkit.Must(session.ListTools(t.Context(), nil)).Tools {
		described := gjson.ParseBytes(testkit.Must(json.Marshal(tool)))
		for name, argument := range described.Get("inputSchema.properties").Map() {
			found.add(tool.Name, "takes", name, argument.Get("type").Str)
		}
		for name := range described.Get("outputSchema.properties").Map() {
			found.add(tool.Name, "gives", name)
		}
	}
	return found
}
