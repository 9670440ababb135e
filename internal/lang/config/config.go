// Package config finds and reads the files that a workflow is loaded from.
package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/text/lazy"
)

// A Request is what the command line says about the configuration.
type Request struct {
	// Dir is the folder that relative paths start from; "" is the current one.
	Dir string
	// Root, if set, is the folder that the names in a run's sources start from.
	// A run may be continued from another Dir.
	Root string
	// Home is the user's home folder, which may hold their own settings.
	Home string
	// Default, if set, is the project's file when Configs names none.
	Default string
	// Configs holds each -c: a file, or KEY=VALUE.
	Configs []string
	// Hats is the value of -H.
	Hats string
	// Overrides holds the flags that stand for a key, such as -b. They beat -c.
	Overrides []hats.Override
	// Params holds each --param, as NAME=VALUE.
	Params []string
	// Args holds the words after --.
	Args []string
	// AllowUnsetParams is for commands that only show a workflow.
	AllowUnsetParams bool
	// Notify is told of a choice made for the user. It may be nil.
	Notify func(notice string)
}

// Load finds the files of a new run and loads them. A mistake in them comes
// back as hats.Diagnostics.
func Load(r Request) (*hats.Workflow, error) {
	files, _ := r.splitConfigs()
	found, err := r.discover(len(files) == 0)
	if err != nil {
		return nil, err
	}
	return Amend(hats.Sources{Files: found}, r)
}

// Amend loads the frozen sources of a run, changed by the flags given again.
// It reads only the files that those flags name.
func Amend(frozen hats.Sources, r Request) (*hats.Workflow, error) {
	sources, err := r.apply(frozen)
	if err != nil {
		return nil, err
	}
	return hats.Load(sources, hats.Options{
		Import:           Request{Dir: cmp.Or(r.Root, r.Dir)}.read,
		Backends:         hats.BuiltinBackends(),
		AllowUnsetParams: r.AllowUnsetParams,
	})
}

func (r Request) apply(s hats.Sources) (hats.Sources, error) {
	configs, overrides := r.splitConfigs()
	named, err := r.named(configs)
	if err != nil {
		return s, err
	}
	for _, f := range named {
		s.Files = replaceFile(s.Files, f)
	}
	for _, o := range append(overrides, r.Overrides...) {
		s.Overrides = append(slices.DeleteFunc(slices.Clone(s.Overrides), func(old hats.Override) bool { return old.Key == o.Key }), o)
	}
	if len(r.Args) > 0 {
		s.Args = r.Args
	}
	s.Params, err = withParams(s.Params, r.Params)
	return s, err
}

// replaceFile puts f in place of the file with its role, and what that imported.
func replaceFile(files []hats.File, f hats.File) []hats.File {
	var replaced string
	if i := slices.IndexFunc(files, func(old hats.File) bool { return old.Role == f.Role }); i >= 0 {
		replaced = files[i].Name
	}
	return append(slices.DeleteFunc(slices.Clone(files), func(old hats.File) bool {
		return old.Role == f.Role || replaced != "" && old.Importer == replaced
	}), f)
}

func withParams(params map[string]string, assignments []string) (map[string]string, error) {
	if len(assignments) == 0 {
		return params, nil
	}
	all := map[string]string{}
	maps.Copy(all, params)
	for _, assignment := range assignments {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("--param %s: write it as --param %s=VALUE", assignment, cmp.Or(name, "NAME"))
		}
		all[name] = value
	}
	return all, nil
}

// Project returns the project's file, if -c or Default names one, and the keys that -c sets.
func (r Request) Project() (file string, overrides []hats.Override) {
	files, overrides := r.splitConfigs()
	return append(files, r.Default)[0], overrides
}

var assignment = lazy.Compile(`^(\w+(?:\.[^=]+)?)=((?s).*)`)

// splitConfigs tells the files among the -c values from the overrides.
func (r Request) splitConfigs() (files []string, overrides []hats.Override) {
	for _, value := range r.Configs {
		if match := assignment().FindStringSubmatch(value); match != nil && !r.exists(value) {
			overrides = append(overrides, hats.Override{Key: match[1], Value: match[2], Origin: "-c " + match[1]})
		} else {
			files = append(files, value)
		}
	}
	return files, overrides
}

func (r Request) notify(format string, args ...any) {
	if r.Notify != nil {
		r.Notify(fmt.Sprintf(format, args...))
	}
}
