package parts

import (
	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/phrase"
)

// Tune sets keys on the hats of a flat workflow. The changes are by hat id.
func Tune(hats, changes *node, workflow string) []grammar.Fault {
	x := expander{whole: true}
	x.tune(hats, changes, workflow)
	return x.faults
}

func (x *expander) tune(hats, changes *node, owner string) {
	for id, keys := range changes.All() {
		hat := hats.Get(id.Text)
		if hat == nil {
			if x.whole {
				x.errorf(id, "unknown-hat", "%s has no hat %q; %s", owner, id.Text, phrase.Hint(id.Text, hats.Keys()))
			}
			continue
		}
		for key := range keys.All() {
			if grammar.Hat.Field(key.Text).Versioned || key.Text == "import" {
				x.errorf(key, "tune", "tune sets the keys of one hat, and %s is not among them; copy the workflow to change its hats", key.Text)
			}
		}
		setKeys(hat, keys)
	}
}

// setKeys lays keys over a hat. A backend is replaced whole, since what was
// written for one CLI would break another.
func setKeys(hat, keys *node) {
	if hat.Kind != yamltree.Map {
		return
	}
	if keys.Get("backend") != nil {
		hat.Delete("backend")
	}
	hat.Merge(keys.Clone())
}
