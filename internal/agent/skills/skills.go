// Package skills finds the Markdown files of know-how that an agent may load,
// and describes them for its prompt.
package skills

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/plain"
)

// fallbackDir is searched when the settings name no folder.
const fallbackDir = ".claude/skills"

// A Skill is one file.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Source      string `json:"source"`
	// Hats and Backends, when not empty, limit whose prompts mention the skill.
	Hats       []string `json:"hats"`
	Backends   []string `json:"backends"`
	Tags       []string `json:"tags"`
	AutoInject bool     `json:"auto_inject"`
	Body       string   `json:"-"`
}

// A Set is a project's skills, by name.
type Set []Skill

// Load reads NAME.md and NAME/SKILL.md in each folder, relative to root; of two
// with one name the later wins. What cannot be read is left out, with a warning.
func Load(root string, settings hats.Skills) (set Set, warnings []error) {
	found := map[string]Skill{}
	for _, dir := range Dirs(root, settings) {
		warnings = append(warnings, readDir(files.Expand(root, dir), found)...)
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if override, ok := settings.Overrides[name]; !ok || override.Enabled {
			set = append(set, found[name].with(override))
		}
	}
	return set, warnings
}

// Dirs lists the folders that [Load] reads, as they are written.
func Dirs(root string, settings hats.Skills) []string {
	if !settings.Enabled {
		return nil
	} else if _, err := os.Stat(filepath.Join(root, fallbackDir)); len(settings.Dirs) == 0 && err == nil {
		return []string{fallbackDir}
	}
	return settings.Dirs
}

func (s Skill) with(o hats.SkillOverride) Skill {
	s.AutoInject = o.AutoInject
	s.Hats, s.Backends, s.Tags = either(o.Hats, s.Hats), either(o.Backends, s.Backends), either(o.Tags, s.Tags)
	return s
}

func either(first, second []string) []string {
	if first != nil {
		return first
	}
	return append([]string{}, second...)
}

// Prompt returns what a hat on a backend is told: the whole of each
// auto-injected skill, and a line for each other. It is "" if there are none.
func (set Set) Prompt(hat, backend string) string {
	const descriptionWidth = 200
	var parts, index []string
	for _, s := range set {
		switch {
		case !admits(s.Hats, hat) || !admits(s.Backends, backend):
		case s.AutoInject:
			parts = append(parts, s.String())
		default:
			index = append(index, fmt.Sprintf("- %s: %s\n", s.Name, plain.Line(cmp.Or(s.Description, "no description"), descriptionWidth)))
		}
	}
	if len(index) > 0 {
		parts = append(parts, "Read a skill that fits your work with `ralph tools skill load NAME`:\n"+strings.Join(index, ""))
	}
	return strings.Join(parts, "\n")
}

func admits(names []string, name string) bool {
	return len(names) == 0 || slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

// String returns the skill as an agent is given it.
func (s Skill) String() string {
	return fmt.Sprintf("<%s-skill>\n%s\n</%[1]s-skill>\n", s.Name, s.Body)
}
