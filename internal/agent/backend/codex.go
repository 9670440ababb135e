package backend

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ralph/ralph/internal/sys/proc"
)

// keepCodexVariables gets ralph's variables past the user's
// shell_environment_policy. Without them `ralph emit` is taken for a person's.
func keepCodexVariables(in *invocation, r Request) error {
	var exports strings.Builder
	for _, name := range in.environ.setByRalph() {
		value := in.environ.get(name)
		fmt.Fprintf(&exports, "export %s=%s\n", name, proc.Quote(value))
		if in.genuine {
			quoted, _ := json.Marshal(value) // which is TOML too
			in.argv = append(in.argv, "-c", "shell_environment_policy.set."+name+"="+string(quoted))
		}
	}
	if in.environ.get("RALPH_BIN") == "" {
		return nil
	}
	// `include_only` drops even what is set, so `ralph` brings its own.
	return in.putOnPath(r, "ralph", "#!/bin/sh\n"+`if [ -z "$RALPH_BIN" ] || [ -z "$RALPH_EVENTS_FILE" ]; then`+"\n"+
		exports.String()+"fi\n"+`exec "$RALPH_BIN" "$@"`+"\n")
}
