package backend

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/text/phrase"
)

// An Agent is a hat's backend, with its expressions evaluated.
type Agent struct {
	// Name must be resolved already, if it was Auto.
	Name  string
	Model string
	Args  []string
	hats.Launch
	DisallowedTools []string
	// Defined is the workflow's `backends` section. An entry hides a built-in
	// of the same name.
	Defined map[string]hats.BackendDef
	// Root is where a relative program or script file is found.
	Root string
}

// Names lists the built-in backends.
func Names() []string {
	names := make([]string, len(builtins))
	for i, c := range builtins {
		names[i] = c.name
	}
	return names
}

// Installed lists the built-in backends whose program is on PATH. It runs none.
func Installed() []string {
	var names []string
	for _, c := range builtins {
		if c.program != "" && onPath(c.program) {
			names = append(names, c.name)
		}
	}
	return names
}

// Missing reports that a backend has a program of its own, which is not on PATH.
func Missing(name string) bool {
	for _, c := range builtins {
		if c.name == name {
			return c.program != "" && !onPath(c.program)
		}
	}
	return false
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// Resolve returns a backend's name, or for Auto the first that is installed,
// in the workflow's order or else that of Names.
func Resolve(w *hats.Workflow, name string) (string, error) {
	priority, defined := w.AgentPriority, w.BackendDefs
	if name != Auto && name != "" {
		_, err := Agent{Name: name, Defined: defined}.cli()
		return name, err
	}
	if len(priority) == 0 {
		priority = Names()
	}
	var sought []string
	for _, candidate := range priority {
		c, err := Agent{Name: candidate, Defined: defined}.cli()
		switch {
		case err != nil:
			return "", fmt.Errorf("agent_priority: %w", err)
		case c.program == "", slices.Contains(w.DisabledBackends, candidate):
		case onPath(c.program):
			return candidate, nil
		default:
			sought = append(sought, c.program)
		}
	}
	return "", fmt.Errorf("no agent CLI is on PATH (looked for %s): install one, such as with `%s`, or see `ralph demo`, which needs none",
		strings.Join(slices.Compact(sought), ", "), builtins[0].install)
}

// Format says how the agent's log is to be read: keep it beside the log.
func (a Agent) Format() stream.Format {
	c, _ := a.cli()
	return cmp.Or(c.format, stream.Plain)
}

// Cost returns a turn's cost in dollars. Where the CLI gave none, it is an
// estimate from the price of the model or else the backend, or 0 with no price.
func (a Agent) Cost(usage stream.Usage, prices map[string]hats.Price) (dollars float64, estimated bool) {
	price, priced := a.price(prices)
	if usage.CostReported || !priced {
		return usage.CostUSD, false
	}
	return usage.Estimate(price.Input, price.CachedInput, price.Output), true
}

func (a Agent) price(prices map[string]hats.Price) (hats.Price, bool) {
	if price, ok := prices[a.Model]; ok {
		return price, true
	}
	price, ok := prices[a.Name]
	return price, ok
}

// Label is the backend's name for people, who must never mistake a script for a model.
func (a Agent) Label() string {
	if a.scripted() {
		return "scripted"
	}
	return a.Name
}

func (a Agent) scripted() bool {
	_, hidden := a.Defined[Script]
	return a.Name == Script && !hidden
}

func (a Agent) cli() (cli, error) {
	if definition, ok := a.Defined[a.Name]; ok {
		return defined(a.Name, definition), nil
	}
	c, ok := builtin(a.Name)
	if !ok {
		names := slices.Concat(Names(), []string{Auto}, slices.Sorted(maps.Keys(a.Defined)))
		return c, fmt.Errorf("unknown backend %q: %s", a.Name, phrase.Hint(a.Name, names))
	}
	if a.Name == Custom {
		c.promptMode, c.promptFlag = cmp.Or(a.PromptMode, c.promptMode), a.PromptFlag
	}
	return c, nil
}

func defined(name string, d hats.BackendDef) cli {
	c := cli{
		name: name, program: d.Command, args: d.Args, format: cmp.Or(stream.Format(d.Output), stream.Plain),
		promptMode: d.PromptMode, promptFlag: d.PromptFlag,
	}
	if d.ModelFlag != "" {
		c.modelFlags = []string{d.ModelFlag}
	}
	// What prints as a known CLI is most likely that CLI, in a wrapping.
	if like, ok := builtin(string(c.format)); ok {
		c.reportsCost, c.stop = like.reportsCost, like.stop
		// Only the program itself is sure to take the CLI's arguments.
		if filepath.Base(d.Command) == like.program {
			c.quota = like.quota
		}
	}
	return c
}
