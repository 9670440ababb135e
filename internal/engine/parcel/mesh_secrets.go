package parcel

import (
	"bytes"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/statcache"
	"github.com/ralph/ralph/internal/text/secret"
)

// largestSettings is the size of the largest file that is searched for secrets.
const largestSettings = 256 << 10

func (m *mesh) learnFrom(name string, data, committed []byte) {
	if len(data) == 0 || len(data) > largestSettings || bytes.IndexByte(data, 0) >= 0 || bytes.Equal(bytes.ReplaceAll(data, []byte("\r"), nil), committed) {
		return
	}
	var found []secret.Secret
	if secret.IsFile(name) {
		found = secret.InFile(name, string(data))
	} else {
		found = secret.InText(string(data))
	}
	m.learn(slices.DeleteFunc(found, func(s secret.Secret) bool { return bytes.Contains(committed, []byte(s.Value)) }))
}

// unread returns a small file's content, unless it has done so before.
func (m *mesh) unread(file string) []byte {
	stamp, err := statcache.Stat(file)
	if err != nil || stamp.Size > largestSettings || stamp == m.read[file] {
		return nil
	}
	m.read[file] = stamp
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(file)
	return data
}

func (m *mesh) learnEnviron() {
	m.learn(secret.InEnviron(append(os.Environ(), jobenv.WithheldTokens()...)))
}

func (m *mesh) learnWorkflow(w *hats.Workflow) {
	found := secret.InText(strings.Join(w.Sources.Args, " "))
	for _, file := range ownFiles(w) {
		found = append(found, secret.InText(file.Text)...)
	}
	for _, o := range w.Sources.Overrides {
		found = slices.Concat(found, secret.InVariable(o.Key, o.Value), secret.InText(o.Value))
	}
	for name, value := range w.Sources.Params {
		found = slices.Concat(found, secret.InVariable(name, value), secret.InText(value))
	}
	var settings []map[string]string
	for _, b := range w.BackendDefs {
		settings = append(settings, b.Env)
	}
	for _, hooks := range w.Hooks.Events {
		for _, hook := range hooks {
			settings = append(settings, hook.Env)
		}
	}
	for _, env := range settings {
		for name, value := range env {
			found = append(found, secret.InSetting(name, value)...)
		}
	}
	m.learn(found)
}

func isStock(f hats.File) bool { return strings.HasPrefix(f.Name, parts.Builtin) }

func ownFiles(w *hats.Workflow) []hats.File {
	return slices.DeleteFunc(slices.Clone(w.Sources.Files), isStock)
}

// learnPhone finds the values in a file of settings that the journal was never given.
func (m *mesh) learnPhone(text string) {
	words := func(text string) []string {
		return strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \t\r\n\"',{}", c) })
	}
	var found []secret.Secret
	kept := words(config.Mask(text))
	for _, word := range words(text) {
		if slices.Contains(kept, word) {
			continue
		}
		found = append(found, secret.Secret{Name: "phone", Value: word})
		if topic := path.Base(word); strings.Count(word, "/") > len("//") {
			found = append(found, secret.InVariable("ntfy", topic)...)
		}
	}
	m.learn(found)
}

// learn passes over what every clone knows: a commit's name, a value that the project has
// committed, and a word of a stock workflow. To mask those would only garble the run.
func (m *mesh) learn(found []secret.Secret) {
	found = slices.DeleteFunc(found, func(s secret.Secret) bool { return m.considered[s.Value] })
	var values []string
	for _, s := range found {
		m.considered[s.Value], values = true, append(values, s.Value)
	}
	committed, _ := m.store.Mentions(m.start, values) // Before the first commit there is nothing to search.
	for _, s := range found {
		if committed[s.Value] == nil && !m.isCommit(s.Value) && !m.inStock(s.Value) {
			m.secrets.Add(s)
			m.stale = true
		}
	}
}

func (m *mesh) isCommit(word string) bool {
	return git.IsID(word) && len(m.store.Lacks([]string{word})) == 0
}

func (m *mesh) inStock(word string) bool {
	return slices.ContainsFunc(m.workflows, func(w *hats.Workflow) bool {
		return slices.ContainsFunc(w.Sources.Files, func(f hats.File) bool { return isStock(f) && strings.Contains(f.Text, word) })
	})
}
