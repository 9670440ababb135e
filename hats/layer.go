package hats

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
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
	for _, o := range l.w.Sources.Overrides {
		l.override(o)
	}
	if len(l.w.Sources.Overrides) > 0 && !l.found.hasErrors() {
		l.checkWhole()
	}
	l.applyDefaultLimits()
	grammar.Fill(l.w.tree)
	return true
}

func (l *loader) applyDefaultLimits() {
	for name, limit := range l.w.tree.Get("event_loop", "default_limits").All() {
		if l.w.tree.Get("event_loop", name.Text) == nil {
			l.w.tree.Set(limit, "event_loop", name.Text)
		}
	}
}

func (l *loader) addFile(f File) bool {
	root := l.parse(f)
	if root == nil {
		return false
	}
	l.versioned[f.Name] = l.isVersioned(root)
	if f.Role == RoleHats && !l.versioned[f.Name] {
		l.keepWorkflowKeys(root)
	}
	l.conform(root, grammar.File, "")
	for id, hat := range root.Get("hats").All() {
		if !l.importHat(id.Text, hat) {
			return false
		}
	}
	if root.Get("hats") != nil || f.Role == RoleHats && l.w.tree.Get("hats") == nil {
		l.w.Version = root.Get("version").Int()
	}
	for _, whole := range []string{"hats", "events"} {
		if f.Role == RoleHats && root.Get(whole) != nil {
			l.w.tree.Delete(whole)
		}
	}
	l.w.tree.Merge(root)
	return true
}

// parse returns a file's mapping, or nil after saying why there is none.
func (l *loader) parse(f File) *node {
	text := strings.TrimPrefix(f.Text, "\ufeff")
	if len(text) <= yamltree.MaxBytes {
		l.w.lines[f.Name] = strings.Split(text, "\n")
	}
	root, err := yamltree.Parse(f.Name, text)
	if fault, ok := errors.AsType[*yamltree.Error](err); ok {
		l.report(Error, fault.Pos, "yaml", "%s", fault.Message)
		return nil
	}
	switch {
	case root.Kind == yamltree.Map, root.Kind == yamltree.Null && f.Role == RoleUser:
		return root
	case root.Kind == yamltree.Null:
		l.errorf(root, "yaml", "the file is empty; write its settings, or {} for none")
	default:
		l.errorf(root, "yaml", "the file must be a YAML mapping, with lines such as `key: value`")
	}
	return nil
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
	for _, fault := range shape.Conform(n, path, l.versioned[n.Pos.File]) {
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

// importHat gives a hat the keys of the file that it imports, and reports
// whether that file could be read.
func (l *loader) importHat(id string, hat *node) bool {
	from := hat.Get("import")
	if from == nil || from.Kind == yamltree.Null {
		return true
	}
	f, err := l.importedFile(from)
	if err != nil {
		l.errorf(from, "import", "cannot import %s: %v", from.Text, err)
		return false
	}
	base := l.parse(f)
	if base == nil {
		return false
	}
	for _, banned := range []string{"import", "events", "hats"} {
		if key := base.Entry(banned).Key; key != nil {
			l.errorf(key, "import", "an imported file holds the keys of one hat, and no %q; move it to %s", banned, from.Pos.File)
			base.Delete(banned)
		}
	}
	l.versioned[f.Name] = l.versioned[from.Pos.File]
	l.conform(base, grammar.Hat, "hats."+id)
	for _, e := range base.Entries {
		if hat.Get(e.Key.Text) == nil {
			hat.Put(e)
		}
	}
	return true
}

// importedFile finds a file among the sources, or reads it and freezes it there.
func (l *loader) importedFile(from *node) (File, error) {
	if strings.Contains(from.Text, "://") || strings.HasPrefix(from.Text, "builtin:") {
		return File{}, errors.New("only a local file can be imported")
	}
	name := from.Text
	if !path.IsAbs(name) {
		name = path.Join(path.Dir(from.Pos.File), name)
	}
	for _, f := range l.w.Sources.Files {
		if f.Role == RoleImport && f.Name == name && (f.Importer == from.Pos.File || f.Importer == "") {
			return f, nil
		}
	}
	if l.options.Import == nil {
		return File{}, errors.New("it is not among the workflow's files")
	}
	text, err := l.options.Import(name)
	f := File{Role: RoleImport, Name: name, Text: text, Importer: from.Pos.File}
	l.w.Sources.Files = append(l.w.Sources.Files, f)
	return f, err
}
