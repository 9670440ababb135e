package hats

import (
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/workflows"
)

// namesOf gives what `tune` may call a workflow: its name, then its file's.
func namesOf(f File, root *node) []string {
	base := path.Base(strings.TrimPrefix(f.Name, parts.Builtin))
	return unique([]string{strings.ToLower(root.Get("name").Str()), strings.ToLower(strings.TrimSuffix(base, path.Ext(base)))})
}

// tune applies the entries of `tune` that are for this workflow. It takes one
// file's at a time, so that a later backend replaces an earlier one whole.
func (l *loader) tune() {
	for _, tunes := range l.tunes {
		for _, name := range l.names {
			for key, changes := range tunes.All() {
				if tunedName(key) == name {
					l.reportFaults(parts.Tune(l.w.tree.Get("hats"), changes, key.Text))
				}
			}
		}
		for key := range tunes.All() {
			l.warnOfMisspelling(key)
		}
	}
}

// tunedName reads a key of `tune`, which may be written as for -H.
func tunedName(key *node) string {
	name := strings.TrimPrefix(strings.ToLower(key.Text), parts.Builtin)
	if extension := path.Ext(name); extension == ".yml" || extension == ".yaml" {
		return strings.TrimSuffix(path.Base(name), extension)
	}
	return name
}

// warnOfMisspelling passes any name that is not close to this workflow's: it may be another's.
func (l *loader) warnOfMisspelling(key *node) {
	name := tunedName(key)
	known := slices.Contains(l.names, name) || slices.Contains(workflows.Names(), name)
	if nearest := phrase.Nearest(name, l.names); !known && nearest != "" {
		l.warnf(key, "layering", "tune.%s does not apply to this workflow; did you mean %q?", key.Text, nearest)
	}
}

// warnOfDroppedKeys is for hats that those of a -H file are about to replace.
// One with no triggers belongs to no workflow, so it was meant to change one.
func (l *loader) warnOfDroppedKeys(replacements *node) {
	for id, hat := range l.w.tree.Get("hats").All() {
		if hat.Get("triggers") != nil || len(hat.Entries) == 0 {
			continue
		}
		workflow := "WORKFLOW"
		if replacements.Get(id.Text) != nil && len(l.names) > 0 {
			workflow = l.names[0]
		}
		l.warnf(id, "layering", "hats.%s has no effect, because -H replaces all the hats; move it to tune.%s.%[1]s", id.Text, workflow)
	}
}
