package config

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
)

// Reopen returns the workflow that a completed run goes on with: the request's,
// or the one that its own names, or else its own. It keeps the project's settings.
func Reopen(done *hats.Workflow, r Request) (*hats.Workflow, error) {
	if r.Hats = cmp.Or(r.Hats, done.Loop.ReopenWith); r.Hats == "" {
		return Amend(done.Sources, r)
	}
	kept := done.Sources
	kept.Params = nil
	kept.Overrides = slices.DeleteFunc(slices.Clone(kept.Overrides), func(o hats.Override) bool { return strings.HasPrefix(o.Key, "hats.") })
	// Only a loaded workflow can say which params it has.
	probe := r
	probe.AllowUnsetParams, probe.Notify = true, nil
	next, err := Amend(kept, probe)
	if err != nil {
		return nil, err
	}
	kept.Params = sharedParams(done, next)
	return Amend(kept, r)
}

// sharedParams spells the values that one workflow had for the params of another.
func sharedParams(from, to *hats.Workflow) map[string]string {
	spelt, values := map[string]string{}, from.ParamValues()
	for _, p := range to.Params {
		switch value := values[p.Name].(type) {
		case nil:
		case string:
			spelt[p.Name] = value
		default:
			raw, _ := json.Marshal(value) // it was read from YAML
			spelt[p.Name] = string(raw)
		}
	}
	return spelt
}
