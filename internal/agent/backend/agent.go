package backend

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/lang/grammar"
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

// Format says how the agent's log is to be read: keep it beside the log.
func (a Agent) Format() stream.Format {
	c, _ := a.cli()
	return cmp.Or(c.format, stream.Plain)
}

// Advice is what the agent must be told of its own CLI, as a last paragraph for its prompt.
func (a Agent) Advice() string {
	if a.Format() != stream.Gemini {
		return ""
	}
	return "\n" + geminiAdvice + "\n"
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
	if price, ok := prices[a.Name]; ok {
		return price, true
	}
	for _, name := range slices.Sorted(maps.Keys(prices)) {
		if _, own := a.Defined[name]; !own && grammar.BackendName(name) == a.Name {
			return prices[name], true
		}
	}
	return hats.Price{}, false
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
	c.genuine = true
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
		c.reportsCost, c.stop, c.env = like.reportsCost, like.stop, like.env
		c.prepare, c.genuine = like.prepare, filepath.Base(d.Command) == like.program
		if c.genuine {
			c.quota = like.quota
		}
	}
	return c
}
