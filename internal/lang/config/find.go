package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/workflows"
)

// DefaultVar names the variable that a [Request.Default] comes from.
const DefaultVar = "RALPH_CONFIG"

const stateDir = ".ralph"

// discover reads the files that apply without being named.
func (r Request) discover(project bool) ([]hats.File, error) {
	var files []hats.File
	var errs []error
	add := func(role hats.Role, source, name string) {
		if name != "" {
			f, err := r.file(role, source, name)
			files, errs = append(files, f), append(errs, err)
		}
	}
	if r.Home != "" {
		add(hats.RoleUser, "the user's configuration", r.firstYAML(filepath.Join(r.Home, stateDir, "config")))
	}
	if project && r.Default != "" {
		add(hats.RoleProject, DefaultVar, r.Default)
	} else if project {
		add(hats.RoleProject, "the configuration", r.firstYAML(projectStems...))
	}
	return files, errors.Join(errs...)
}

var projectStems = []string{"ralph", stateDir + "/ralph"}

// ProjectNames lists the files in which a project's configuration is looked for.
func ProjectNames() (names []string) {
	for _, stem := range projectStems {
		names = append(names, stem+".yml", stem+".yaml")
	}
	return names
}

// firstYAML returns the first file that exists with one of the stems, or "".
func (r Request) firstYAML(stems ...string) string {
	var first string
	for _, stem := range stems {
		for _, name := range []string{stem + ".yml", stem + ".yaml"} {
			switch {
			case !r.exists(name):
			case first == "":
				first = name
			default:
				r.notify("using %s, and not %s", first, name)
			}
		}
	}
	return first
}

// named reads the files of -c and -H.
func (r Request) named(configs []string) ([]hats.File, error) {
	var files []hats.File
	for i, name := range configs {
		if i > 0 {
			r.notify("only the first -c file is used, so %s is not; pass a file of hats with -H", name)
			continue
		}
		f, err := r.file(hats.RoleProject, "-c", name)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	if r.Hats == "" {
		return files, nil
	}
	f, err := r.hatsFile(r.Hats)
	return append(files, f), err
}

func (r Request) hatsFile(name string) (hats.File, error) {
	if stock, ok := strings.CutPrefix(name, parts.Builtin); ok {
		return stockFile(stock)
	}
	places := []string{name}
	if filepath.IsLocal(name) {
		places = append(places, filepath.Join(stateDir, name))
	}
	for _, place := range places {
		if r.exists(place) || isURL(place) {
			return r.file(hats.RoleHats, "-H", place)
		}
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(name), ".yml"), ".yaml")
	if f, err := stockFile(stem); err == nil && filepath.Dir(name) == "hats" {
		r.notify("there is no %s, so the stock workflow %s is used", strings.Join(places, " or "), f.Name)
		return f, nil
	}
	cure := "`ralph workflows list` shows the stock ones"
	if own := r.firstYAML(filepath.Join(stateDir, "hats", stem), filepath.Join("hats", stem)); own != "" {
		cure = "did you mean " + own + "?"
	} else if nearest := phrase.Nearest(stem, workflows.Names()); nearest != "" {
		cure = "did you mean " + parts.Builtin + nearest + "?"
	}
	return hats.File{}, fmt.Errorf("-H: there is no file %s; %s", strings.Join(places, " or "), cure)
}

// lackingStock maps those of ralph-orchestrator's workflows that ralph lacks to what to use.
var lackingStock = map[string]string{
	"autoresearch":       "its YAML file runs here, given to -H",
	"pdd-to-code-assist": "use `ralph plan`, and then builtin:greenfield",
	"hatless-baseline":   "leave out -H for the plain loop",
	"merge-loop":         "use `ralph loops merge`",
}

func stockFile(name string) (hats.File, error) {
	name = strings.ToLower(name)
	if advice, ok := lackingStock[name]; ok {
		return hats.File{}, fmt.Errorf("%s%s is ralph-orchestrator's, and this ralph lacks it: %s", parts.Builtin, name, advice)
	}
	text, err := workflows.Read(name)
	return hats.File{Role: hats.RoleHats, Name: parts.Builtin + name, Text: text}, err
}

// file reads a file, which source, a flag or a variable, asked for.
func (r Request) file(role hats.Role, source, name string) (hats.File, error) {
	text, err := r.read(name)
	if err != nil {
		return hats.File{}, fmt.Errorf("%s: %w", source, err)
	}
	return hats.File{Role: role, Name: r.fromRoot(name), Text: Mask(text)}, nil
}

// fromRoot gives the name that a file has in the sources.
func (r Request) fromRoot(name string) string {
	if r.Root == "" || r.Root == r.Dir || filepath.IsAbs(name) {
		return name
	}
	relative, _ := filepath.Rel(r.Root, r.path(name)) // without one, the whole path serves
	return cmp.Or(relative, r.path(name))
}

func (r Request) read(name string) (string, error) {
	switch info, err := os.Stat(r.path(name)); {
	case isURL(name):
		return "", fmt.Errorf("ralph loads nothing from a URL; download %s, read it, and name the file", name)
	case strings.HasPrefix(name, parts.Builtin):
		return "", fmt.Errorf("%s is a workflow; pass it with -H", name)
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no file %s", name)
	case err == nil && info.IsDir():
		return "", fmt.Errorf("%s is a folder; name a file in it (TOML presets are not supported)", name)
	case strings.EqualFold(filepath.Ext(name), ".toml"):
		return "", fmt.Errorf("%s: TOML presets are not supported; write the hats in YAML", name)
	}
	return files.Read(r.path(name), yamltree.MaxBytes)
}

// exists counts a broken link too, so that it is reported and not passed over.
func (r Request) exists(name string) bool { return files.Exists(r.path(name)) }

func (r Request) path(name string) string {
	return files.From(r.Dir, name)
}

func isURL(name string) bool { return strings.Contains(name, "://") }
