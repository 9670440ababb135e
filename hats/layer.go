package hats

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/charset"
)

// layer folds the files, overrides and defaults into one tree. It reports
// whether every file could be read.
func (l *loader) layer() bool {
	readable := true
	for _, role := range []Role{RoleUser, RoleProject, RoleHats} {
		for _, f := range l.w.Sources.Files {
			if f.Role == role && !l.addFile(f) {
				readable = false
			}
		}
	}
	if !readable {
		return false
	}
	l.moveFlatKeys()
	l.checkOnePrompt()
	l.tune()
	for _, o := range l.w.Sources.Overrides {
		l.override(o)
	}
	if (len(l.w.Sources.Overrides) > 0 || len(l.tunes) > 0) && !l.found.hasErrors() {
		l.checkWhole()
	}
	l.applyDefaultLimits()
	grammar.Fill(l.w.tree)
	l.spareThePatient()
	return true
}

func (l *loader) applyDefaultLimits() {
	for name, limit := range l.w.tree.Get("event_loop", "default_limits").All() {
		if l.w.tree.Get("event_loop", name.Text) == nil {
			l.w.tree.Set(limit, "event_loop", name.Text)
		}
	}
}

// spareThePatient turns off the default refusal_limit for a workflow that has asked
// for more failed or idle turns than usual. It may be polling for something outside.
func (l *loader) spareThePatient() {
	loop, shape := l.w.tree.Get("event_loop"), grammar.File.Field("event_loop")
	isRaised := func(name string) bool {
		limit := loop.Get(name).Int()
		return limit == 0 || limit > shape.Field(name).Default.(int)
	}
	if n := loop.Get("refusal_limit"); n != nil && isDefault(n) && (isRaised("stall_limit") || isRaised("max_consecutive_failures")) {
		n.Text, n.Value = "0", 0
	}
}

func (l *loader) addFile(f File) bool {
	root := l.parse(f)
	if root == nil {
		return false
	}
	if f.Role == RoleHats && !l.versioned[f.Name] {
		l.keepWorkflowKeys(root)
	} else if f.Role == RoleHats {
		l.dropPhone(root)
	}
	faults, whole := parts.Expand(root, l.versioned[f.Name], namedFiles{l, f.Name})
	if l.reportFaults(faults); !whole {
		return false
	}
	if root.Get("hats") != nil || f.Role == RoleHats && l.w.tree.Get("hats") == nil {
		l.w.Version, l.names = root.Get("version").Int(), namesOf(f, root)
	}
	if f.Role == RoleHats && root.Get("hats") != nil {
		l.warnOfDroppedKeys(root.Get("hats"))
		l.w.tree.Delete("hats")
	}
	if f.Role == RoleHats && root.Get("events") != nil {
		l.w.tree.Delete("events")
	}
	if tunes := root.Get("tune"); tunes != nil {
		l.tunes = append(l.tunes, tunes)
		root.Delete("tune")
	}
	l.w.tree.Merge(root)
	return true
}

// parse returns a file's mapping, or nil after saying why there is none.
func (l *loader) parse(f File) *node {
	text := charset.Decode([]byte(f.Text))
	l.w.lines.add(f.Name, text)
	root, fault := yamltree.ParseMapping(f.Name, text)
	if f.Role == RoleUser && root != nil && root.Kind == yamltree.Null {
		return root
	}
	if fault != nil {
		l.report(Error, fault.Pos, "yaml", "%s", fault.Message)
		return nil
	}
	if l.versioned[f.Name] = l.isVersioned(root); !l.versioned[f.Name] {
		return root
	}
	if root, fault = parts.Example(root); fault != nil {
		l.report(Error, fault.Pos, "use", "%s", fault.Message)
	}
	return root
}

func (l *loader) isVersioned(root *node) bool {
	for key := range root.All() {
		if f := grammar.File.Like(key.Text); f != nil && f.Name == "version" {
			key.Text = f.Name // It must be known before any other key is judged.
		}
	}
	version := root.Get("version")
	switch _, isText := version.Data().(string); {
	case version.Data() == nil:
	case version.Text == "1" || version.Float() == 1:
		return true
	case isText && strings.Contains(version.Text, "."): // the author's own label, which ralph-orchestrator ignores
		l.warnf(version, "version", "version %q has no effect; the stricter format is `version: 1`", version.Text)
	default:
		l.errorf(version, "version", "this ralph reads `version: 1`, or a file with no version; upgrade it or correct the number")
	}
	root.Delete("version")
	return false
}

func (l *loader) conform(n *node, shape *grammar.Shape, path string) {
	l.reportFaults(shape.Conform(n, path, l.versioned[n.Pos.File]))
}

func (l *loader) reportFaults(faults []grammar.Fault) {
	for _, fault := range faults {
		severity := Error
		if fault.Warning {
			severity = Warning
		}
		l.report(severity, fault.Pos, fault.Rule, "%s", fault.Message)
	}
}

// keepWorkflowKeys drops the settings that ralph-orchestrator ignores in a -H
// file. Many such files are whole configurations, whose backend never applied.
func (l *loader) keepWorkflowKeys(root *node) {
	allowed := []string{"version", "name", "description", "params", "hats", "events", "event_loop", "backpressure"}
	root.Entries = slices.DeleteFunc(root.Entries, func(e yamltree.Entry) bool {
		field := grammar.File.Like(e.Key.Text)
		if field == nil || field.Ignored || slices.Contains(allowed, field.Name) {
			return false
		}
		l.warnf(e.Key, "layering", "%s has no effect in an unversioned -H file; move it to ralph.yml, or pass this file with -c", field.Name)
		return true
	})
}

// dropPhone leaves the phone to the project, whichever workflow runs there.
func (l *loader) dropPhone(root *node) {
	for _, key := range root.Keys() {
		if grammar.IsPhone(key) {
			l.warnf(root.Entry(key).Key, "layering", "%s has no effect in a -H file; move it to ralph.yml", key)
			root.Delete(key)
		}
	}
}

// moveFlatKeys applies the old top-level spellings, which beat every file's sections.
func (l *loader) moveFlatKeys() {
	for _, field := range grammar.File.Fields {
		if value := l.w.tree.Get(field.Name); value != nil && field.SameAs != "" {
			l.w.tree.Delete(field.Name)
			l.w.tree.Set(value, strings.Split(field.SameAs, ".")...)
		}
	}
}

func (l *loader) checkOnePrompt() {
	text, file := l.w.tree.Get("event_loop", "prompt"), l.w.tree.Get("event_loop", "prompt_file")
	usual := grammar.File.Field("event_loop").Field("prompt_file").Default
	if text != nil && file != nil && file.Text != usual && text.Pos.File == file.Pos.File {
		l.errorf(file, "conflict", "event_loop has both prompt and prompt_file; keep one")
	}
}
