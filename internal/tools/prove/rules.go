package prove

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// configNames lists the places of the settings, from the workspace.
func (t *trial) configNames() []string {
	if t.Config != "" {
		return []string{filepath.ToSlash(t.Repo.Relative(t.Config))}
	}
	return config.ProjectNames()
}

// readRules takes a run's own, or else those of the base.
func (t *trial) readRules(base, head string) (job.Rules, error) {
	if t.Run != nil && t.Run.Rules.Proof != (hats.Proof{}) {
		return t.Run.Rules, nil
	}
	if t.Rules != nil {
		return *t.Rules, nil
	}
	settings := t.configAt(base)
	if settings.Name == "" && t.configAt(head).Name == "" {
		settings = firstOnDisk(t.Repo.Workspace(), t.configNames()...) // one that is kept out of git
		if settings.Name == "" && t.Config != "" {
			return job.Rules{}, fmt.Errorf("-c or %s names %s, which is no file that can be read", config.DefaultVar, t.Config)
		}
	}
	return t.loadRules(settings)
}

// unheeded tells a person who has changed the settings why that had no effect.
func (t *trial) unheeded() string {
	if t.Run != nil || t.Rules != nil {
		return ""
	}
	settings := firstOnDisk(t.Repo.Workspace(), t.configNames()...)
	if own, err := t.loadRules(settings); err != nil || own.Proof == t.rules.Proof && reflect.DeepEqual(own.Worktree, t.rules.Worktree) {
		return ""
	}
	return ". The settings in force are the base's: a change to " + cmp.Or(settings.Name, t.configNames()[0]) + " counts once the base has it, so commit that first, by itself"
}

func (t *trial) configAt(tree string) hats.File {
	for _, name := range t.configNames() {
		if raw, err := t.Repo.FileAt(tree, name); err == nil {
			return hats.File{Name: name, Text: files.Decode(raw)}
		}
	}
	return hats.File{}
}

func firstOnDisk(dir string, names ...string) hats.File {
	for _, name := range names {
		if text, err := files.Read(files.From(dir, name), yamltree.MaxBytes); err == nil {
			return hats.File{Name: name, Text: text}
		}
	}
	return hats.File{}
}

func (t *trial) loadRules(project hats.File) (job.Rules, error) {
	w, err := loadSections(project, t.Overrides, "proof", "worktree", "cli")
	if err != nil {
		return job.Rules{}, fmt.Errorf("the proof's settings come from the base and -c, so mend them there, or give a later --base:\n%w", err)
	}
	return job.RulesOf(w), nil
}

// SettingsOnDisk returns the `proof` section of the current folder's project, for a helper that has no run and no base.
func SettingsOnDisk(r config.Request) (hats.Proof, error) {
	names := config.ProjectNames()
	named, overrides := r.Project()
	if named != "" {
		names = []string{named}
	}
	w, err := loadSections(firstOnDisk(".", names...), overrides, "proof")
	if err != nil {
		return hats.Proof{}, err
	}
	return w.Proof, nil
}

// loadSections reads only the keys that are needed, so that a mistake in a hat stops no proof.
func loadSections(project hats.File, overrides []hats.Override, keys ...string) (*hats.Workflow, error) {
	home, _ := os.UserHomeDir()
	user := firstOnDisk(home, ".ralph/config.yml", ".ralph/config.yaml")
	user.Role, project.Role = hats.RoleUser, hats.RoleProject
	sources := hats.Sources{Overrides: overrides}
	for _, f := range lists.Filter([]hats.File{user, project}, func(f hats.File) bool { return f.Name != "" }) {
		f.Text = sections(f.Text, append(keys, "version")...)
		sources.Files = append(sources.Files, f)
	}
	return hats.Load(sources, hats.Options{AllowUnsetParams: true})
}

// sections returns some keys of a YAML file, in a form that layout and comments
// do not change. A text that is no mapping comes back whole, for an error to quote.
func sections(text string, keys ...string) string {
	var all map[string]any
	if yaml.Unmarshal([]byte(text), &all) != nil {
		return config.Mask(text)
	}
	kept := map[string]any{}
	for _, key := range keys {
		if all[key] != nil {
			kept[key] = all[key]
		}
	}
	raw, _ := yaml.Marshal(kept) // it was read as YAML
	return string(raw)
}

// wishedSuite is what the flags and the settings ask for. The rest is detected.
func (t *trial) wishedSuite(p hats.Proof) testreport.Suite {
	if t.Run != nil && t.Run.Scope != "" && !t.Whole {
		p.Command = cmp.Or(p.TaskCommand, p.Command)
	}
	if t.Suite.Command != "" && t.Suite.Command != p.Command {
		return t.Suite
	}
	return testreport.Suite{Command: strings.TrimSpace(p.Command), Runner: cmp.Or(t.Suite.Runner, p.Runner), JUnit: cmp.Or(t.Suite.JUnit, p.JUnit)}
}
