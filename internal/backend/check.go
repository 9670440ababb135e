package backend

import (
	"fmt"
	"os"
	"slices"

	"github.com/ralph/ralph/internal/script"
)

const rootCure = "run ralph as an ordinary user, or set `cli.permissions: allowlist`"

// Check says, before any money is spent, what would go wrong with an agent:
// err if no turn could start, and otherwise what the user had better know. It
// runs nothing. costCapped is whether the run has a cost limit and no prices
// to estimate this agent's cost from.
func Check(a Agent, costCapped bool) (warnings []string, err error) {
	argv, err := a.Argv()
	if err != nil {
		return nil, err
	}
	c, _ := a.cli() // Argv found it
	// Behind a wrapper the CLI may live in a container, out of sight.
	if err := c.missing(argv[0]); err != nil {
		return nil, err
	}
	if a.scripted() {
		_, err := script.Load(a.scriptFile())
		return nil, err
	}
	warnings = append(a.ignoredSettings(c), c.billedKeys()...)
	if costCapped && !c.reportsCost {
		warnings = append(warnings, a.Name+" reports no cost, so the cost limit does not count its turns: limit iterations or time too, or give prices for its tokens")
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
		{"disallowed_tools", len(a.DisallowedTools) > 0 && c.disallowFlag == ""},
		{"permissions: allowlist", a.Permissions == allowlist && c.allowlist == nil},
	} {
		if setting.ignored {
			warnings = append(warnings, fmt.Sprintf("ralph knows no flag of %s for `%s`: pass the CLI's own, if it has one, in `backend_args`", a.Name, setting.key))
		}
	}
	return warnings
}

func (c cli) billedKeys() (warnings []string) {
	for _, key := range c.apiKeys {
		if os.Getenv(key) != "" {
			warnings = append(warnings, fmt.Sprintf("%s is set, so %s may bill that API key in place of a subscription: unset it to use your login", key, c.name))
		}
	}
	return warnings
}
