package config

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/text/lazy"
)

// LoadStock reads a stock workflow, or a stock part's example, without the project's settings.
func LoadStock(name string) (*hats.Workflow, error) {
	f, err := stockFile(name)
	if err != nil {
		return nil, err
	}
	return hats.Load(hats.Sources{Files: []hats.File{f}}, hats.Options{AllowUnsetParams: true})
}

var (
	stockReference = lazy.Compile(parts.Builtin + `[\w-]+/[\w./-]*\w`)
	plainInYAML    = lazy.Compile(`^[\pL_.][\pL\pN_./-]*$`)
)

// CopyStock gives the files of a stock workflow as they must be to stand alone
// at a path. Its parts and prompts go in a folder of the same name, so that no
// two copies share a file.
func CopyStock(name, to string) ([]hats.File, error) {
	w, err := LoadStock(name)
	if err != nil {
		return nil, err
	}
	main := w.Sources.Files[0]
	folder := strings.TrimSuffix(to, filepath.Ext(to))
	copies, places := []hats.File{{Name: to, Text: main.Text}}, map[string]string{parts.PartName(main.Name): to}
	for _, f := range w.Sources.Files[1:] {
		if places[f.Name] == "" {
			places[f.Name] = filepath.Join(folder, placeInCopy(f.Name, main.Name))
			copies = append(copies, hats.File{Name: places[f.Name], Text: f.Text})
		}
	}
	for i, f := range copies {
		if filepath.Ext(f.Name) != ".md" {
			copies[i].Text = relink(f, places)
		}
	}
	return copies, nil
}

// placeInCopy names no folder parts, which the usual .gitignore of a Python project would keep out of every clone.
func placeInCopy(file, workflow string) string {
	place := strings.TrimPrefix(strings.TrimPrefix(file, workflow+"/"), parts.Builtin)
	if rest, isPart := strings.CutPrefix(place, "parts/"); isPart {
		return "stock-parts/" + rest
	}
	return place
}

// relink points a copy's references at the other copies.
func relink(f hats.File, places map[string]string) string {
	return stockReference().ReplaceAllStringFunc(f.Text, func(reference string) string {
		place := places[parts.PartName(reference)]
		if place == "" {
			return reference
		}
		relative, _ := filepath.Rel(filepath.Dir(f.Name), place) // both start from one folder
		if !plainInYAML().MatchString(relative) {
			return strconv.Quote(relative)
		}
		return relative
	})
}
