package backend

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/sys/proc"
)

// ReportsQuota says whether a turn's result can hold a Quota. It is still zero
// for a login that has no subscription.
func (a Agent) ReportsQuota() bool {
	c, _ := a.cli()
	return c.format == stream.Claude && !a.scripted() || c.quota != nil
}

// askCodexForQuota puts the question to codex's own server, since a turn's
// stream does not tell. The quota is zero if no answer comes.
func askCodexForQuota(ctx context.Context, c cli, r Request) (quota stream.Quota) {
	command, _ := r.command(c) // the turn has run it
	ctx, answered := context.WithCancel(ctx)
	defer answered()
	proc.Run(ctx, proc.Spec{
		Argv: slices.Concat(r.wrapper(), command, []string{"app-server"}),
		Dir:  r.Dir, Env: r.environ(c), RecordDir: r.RecordDir, Timeout: 30 * time.Second,
		Talk: func(to io.WriteCloser, from io.Reader) {
			replies := bufio.NewReader(from)
			fmt.Fprintln(to, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"ralph","version":"1"}}}`)
			awaitReply(replies, 1)
			fmt.Fprintln(to, `{"method":"initialized"}`)
			fmt.Fprintln(to, `{"id":2,"method":"account/rateLimits/read"}`)
			quota = stream.CodexQuota(awaitReply(replies, 2).Get("result.rateLimits"))
			answered() // left to itself, the server takes seconds to exit
		},
	})
	return quota
}

// awaitReply skips a JSON-RPC server's other messages. It is zero if the server ends first.
func awaitReply(from *bufio.Reader, id int64) gjson.Result {
	for {
		line, err := from.ReadString('\n')
		if message := gjson.Parse(line); message.Get("id").Int() == id && !message.Get("method").Exists() {
			return message
		} else if err != nil {
			return gjson.Result{}
		}
	}
}
