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

// tune applies the entries of `tune` that are for this workflow.
func (l *loader) tune() {
	for _, name := range l.names {
		for key, changes := range l.w.tree.Get("tune").All() {
			if strings.EqualFold(key.Text, name) {
				l.reportFaults(parts.Tune(l.w.tree.Get("hats"), changes, key.Text))
			}
		}
	}
	for key := range l.w.tree.Get("tune").All() {
		// Any other name may be that of a workflow which is not loaded now.
		known := slices.Contains(slices.Concat(l.names, workflows.Names()), strings.ToLower(key.Text))
		if nearest := phrase.Nearest(key.Text, l.names); !known && nearest != "" {
			l.warnf(key, "layering", "tune.%s does not apply to this workflow; did you mean %q?", key.Text, nearest)
		}
	}
}

// warnOfDroppedKeys is for hats that a -H file is about to replace. One with no
// triggers belongs to no workflow, so it was meant to change the new one's.
func (l *loader) warnOfDroppedKeys() {
	for id, hat := range l.w.tree.Get("hats").All() {
		if hat.Get("triggers") == nil && len(hat.Entries) > 0 {
			l.warnf(id, "layering", "hats.%s has no effect, because -H replaces all the hats; move it to tune.%s.%[1]s", id.Text, l.names[0])
		}
	}
}
