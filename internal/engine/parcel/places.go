package parcel

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/jsonline"
	"github.com/ralph/ralph/internal/text/lazy"
)

// outsideDir, in a run's folder, stands in for the folders outside the project that its prompt and settings were in.
const outsideDir = "outside"

// token is what a parcel has in place of a folder. It needs no quotes in JSON, YAML or a shell.
func token(name string) string { return "__ralph_" + name + "__" }

var tokens = lazy.Compile(token(`[a-z]+\d*`))

func itemToken(i int) string { return token(fmt.Sprint("item", i)) }

// places maps tokens to this machine's folders.
type places map[string]string

// placesOf takes the tops of the run's tree and of the checkout.
func placesOf(repo *git.Repo, run workspace.Run, top, checkout string) places {
	home, _ := os.UserHomeDir()
	self, _ := os.Executable()
	return places{
		token("top"): top, token("checkout"): checkout, token("run"): run.Dir, token("git"): repo.CommonDir,
		token("copies"): copiesOf(checkout), token("home"): home, token("temp"): os.TempDir(), token("program"): self,
	}
}

// placesIn is for a run whose own folders are not yet known.
func placesIn(repo *git.Repo) places {
	return placesOf(repo, workspace.Run{Dir: filepath.Join(repo.CommonDir, "ralph")}, repo.Top, repo.Top)
}

func copiesOf(checkout string) string { return workcopy.Maker{From: &git.Repo{Top: checkout}}.Folder() }

// fill puts this machine's folders in a text.
func (p places) fill(text []byte) []byte {
	isJSON := bytes.HasPrefix(text, []byte("{"))
	return tokens().ReplaceAllFunc(text, func(name []byte) []byte {
		place := cmp.Or(p[string(name)], string(name))
		if isJSON {
			place = jsonline.Escape(place)
		}
		return []byte(place)
	})
}

// A cloak takes folders out of texts, and puts tokens in their place.
type cloak struct{ standIns jsonline.Replacer }

func (p places) cloak() (c cloak) {
	// Where two are the same, the run's tree is meant.
	for _, name := range append([]string{token("top"), token("checkout")}, slices.Sorted(maps.Keys(p))...) {
		c.add(p[name], name)
	}
	return c
}

func (c *cloak) add(place, standIn string) {
	place = filepath.Clean(place)
	known := slices.ContainsFunc(c.standIns, func(r jsonline.Replacement) bool { return string(r.Old) == place })
	if !known && filepath.IsAbs(place) && place != "/" && place != "/tmp" {
		c.standIns.Add(place, standIn)
		c.standIns.Add(files.RealPath(place), standIn)
	}
}

func (c *cloak) hide(text []byte) []byte { return c.standIns.Replace(text, isAnotherPath) }

// isAnotherPath reports a path that only begins the same, and a short one, such as /app, that ends another.
func isAnotherPath(before, place, after []byte) bool {
	short, last := bytes.Count(place, []byte("/")) == 1, len(before)-1
	return goesOn(after) || short && last > 0 && inName(before[last]) && before[last-1] != '\\'
}

func goesOn(rest []byte) bool {
	rest = bytes.TrimPrefix(rest, []byte("."))
	return len(rest) > 0 && inName(rest[0])
}

func inName(c byte) bool {
	return c == '-' || c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// findPlaces adds the folders that only the journal tells of.
func (k *packing) findPlaces() {
	for _, top := range slices.Sorted(maps.Keys(k.tops)) {
		if k.tops[top] == "" {
			k.cloak.add(top, token("top"))
			continue
		}
		if name := itemName(k.tops[top]); !slices.Contains(k.items, name) {
			k.items = append(k.items, name)
		}
		k.cloak.add(top, itemToken(slices.Index(k.items, itemName(k.tops[top]))))
		k.cloak.add(filepath.Dir(top), token("copies"))
	}
	names := append(slices.Sorted(maps.Keys(k.notes)), k.Loop.Run().PromptPath)
	for _, file := range ownFiles(k.Loop.Workflow()) {
		names = append(names, file.Name)
	}
	for _, name := range names {
		hidden := string(k.cloak.hide([]byte(name)))
		if filepath.IsAbs(hidden) || strings.HasPrefix(hidden, token("home")) || strings.HasPrefix(hidden, token("temp")) {
			k.outsides++
			standIn := fmt.Sprintf("%s/%s/%d-%d", token("run"), outsideDir, k.Seq, k.outsides)
			k.cloak.add(name, standIn+"/"+filepath.Base(name))
			k.cloak.add(filepath.Dir(name), standIn)
		}
	}
}
