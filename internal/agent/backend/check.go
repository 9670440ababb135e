package backend

import (
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/script"
	"github.com/ralph/ralph/internal/agent/stream"
)

const rootCure = "run ralph as an ordinary user, or set `cli.permissions: allowlist`"

// Check says, before any money is spent, what would go wrong with an agent:
// err if no turn could start, and otherwise what the user had better know. It
// runs nothing.
func Check(w *hats.Workflow, a Agent) (warnings []string, err error) {
	argv, err := a.Argv()
	if err != nil {
		return nil, err
	}
	c, _ := a.cli() // Argv found it
	// Behind a wrapper the CLI may live in a container, out of sight.
	if _, err := exec.LookPath(argv[0]); err != nil {
		return nil, c.explain(argv[0], err)
	}
	if a.scripted() {
		_, err := script.Load(a.scriptFile())
		return nil, err
	}
	warnings = append(a.ignoredSettings(c), c.billedKeys()...)
	if c.needsKey != "" && os.Getenv(c.needsKey) == "" {
		warnings = append(warnings, fmt.Sprintf("%s is not set, and %s needs it to work unattended", c.needsKey, a.Name))
	}
	if w.Loop.MaxCostUSD > 0 && !c.reportsCost {
		warnings = append(warnings, a.uncounted(c, w.Prices)...)
	}
	if os.Geteuid() == 0 && slices.Contains(argv, "--dangerously-skip-permissions") && c.name == "claude" {
		warnings = append(warnings, "claude refuses --dangerously-skip-permissions as root: "+rootCure)
	}
	return warnings, nil
}

func (a Agent) ignoredSettings(c cli) (warnings []string) {
	for _, setting := range []struct {
		key     string
		ignored bool
	}{
		{"model", a.Model != "" && len(c.modelFlags) == 0},
		{"agent", a.Profile != "" && c.profileFlag == ""},
		{"disallowed_tools", len(a.DisallowedTools) > 0 && c.disallowFlag == "" && c.format != stream.ACP},
		{"permissions: allowlist", a.Permissions == allowlist && c.allowlist == nil},
	} {
		if setting.ignored {
			warnings = append(warnings, fmt.Sprintf("ralph knows no flag of %s for `%s`: pass the CLI's own, if it has one, in `backend_args`", a.Name, setting.key))
		}
	}
	return warnings
}

func (a Agent) uncounted(c cli, prices map[string]hats.Price) []string {
	warning := a.Name + " reports no cost, so max_cost_usd does not count its turns: "
	if c.format == stream.Plain || c.format == stream.Copilot && (!c.genuine || len(a.Wrapper) > 0) {
		return []string{warning + "limit iterations or time too"}
	}
	if _, priced := a.price(prices); !priced {
		return []string{warning + "set `prices." + a.Name + "` to have it estimated from tokens"}
	}
	return nil
}

func (c cli) billedKeys() (warnings []string) {
	for _, key := range c.apiKeys {
		if os.Getenv(key) != "" {
			warnings = append(warnings, fmt.Sprintf("%s is set, so %s may bill that API key in place of a subscription: unset it to use your login", key, c.name))
		}
	}
	return warnings
}
