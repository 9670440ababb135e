// Package frontmatter reads the block of fields at the top of a Markdown file.
// People and agents write it as YAML, nearly: a title with a colon in it is
// common. So each field is read alone, as YAML if it can be and else as text.
package frontmatter

import (
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// A Field is what follows a key's colon, up to the next key.
type Field struct {
	Raw string
	// Offset is where Raw begins in the file's text.
	Offset int
}

// Fields are found by their keys in lower case.
type Fields map[string]Field

// Parse splits a file's text. Without front matter the fields are nil.
// It is written for speed, since a plan may have thousands of files.
func Parse(text string) (fields Fields, body string) {
	opening, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\r\n\f"), "\n")
	if fence(opening+"\n") != "---" {
		return nil, text
	}
	fields = Fields{}
	var key string
	at, start := len(text)-len(rest), 0
	for line := range strings.Lines(rest) {
		if mark := fence(line); mark == "---" || mark == "..." {
			return fields, text[at+len(line):]
		}
		if before, _, found := strings.Cut(line, ":"); found && keyIn(before) != "" {
			key, start = keyIn(before), at+len(before)+1
		}
		if at += len(line); key != "" {
			fields[key] = Field{text[start:at], start}
		}
	}
	return nil, text
}

// fence returns a line without its end and the blanks before that.
func fence(line string) string {
	if rest, ended := strings.CutSuffix(line, "\n"); ended {
		line = strings.TrimSuffix(rest, "\r")
	}
	return strings.TrimRight(line, " \t")
}

// keyIn returns the key that stands before a colon, or "" if that is no key.
func keyIn(text string) string {
	key := strings.Trim(strings.TrimRight(text, " \t"), `"'`)
	for i, r := range key {
		isLetter := r == '_' || r <= unicode.MaxASCII && unicode.IsLetter(r)
		if !isLetter && (i == 0 || !strings.ContainsRune("0123456789 -", r)) {
			return ""
		}
	}
	return strings.ToLower(key)
}

// Text returns a field as it was written, without quotes: 007 stays 007.
func (f Fields) Text(key string) string {
	if value := strings.TrimSpace(f[key].Raw); value == "" || value == "[]" || isPlain(value) {
		return value
	}
	node := f[key].node()
	switch {
	case node == nil || node.Kind != yaml.ScalarNode:
		return unquote(strings.Join(strings.Fields(f[key].Raw), " "))
	case node.Tag == "!!null":
		return ""
	}
	return strings.TrimSpace(node.Value)
}

// List returns the items of a list, inline or in a block, or of a text with commas.
func (f Fields) List(key string) []string {
	if value := strings.TrimSpace(f[key].Raw); value == "" || value == "[]" {
		return nil
	}
	var items []string
	if node := f[key].node(); node != nil && node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			items = append(items, firstScalar(item))
		}
	} else {
		text := strings.Trim(f.Text(key), "[]")
		items = strings.Split(strings.ReplaceAll(" "+text, " - ", ","), ",")
	}
	var list []string
	for _, item := range items {
		if item = unquote(strings.TrimSpace(item)); item != "" {
			list = append(list, item)
		}
	}
	return list
}

// firstScalar reads an item such as `id: A` or `A: why` as A.
func firstScalar(node *yaml.Node) string {
	switch {
	case len(node.Content) == 0:
		return node.Value
	case node.Kind == yaml.MappingNode && node.Content[0].Value == "id":
		return node.Content[1].Value
	}
	return firstScalar(node.Content[0])
}

func (f Field) node() *yaml.Node {
	var doc struct{ Value yaml.Node }
	if yaml.Unmarshal([]byte("value: "+f.Raw), &doc) != nil {
		return nil
	}
	return &doc.Value
}

// isPlain reports a value that YAML would read as it stands. Most are, and YAML is slow.
func isPlain(value string) bool {
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.IndexFunc(value, isSign) != 0 && !strings.EqualFold(value, "null") &&
		!strings.ContainsFunc(value, func(r rune) bool { return isSign(r) && !strings.ContainsRune(" -_./", r) })
}

func unquote(s string) string {
	if len(s) >= 2 && s[0] == s[len(s)-1] && strings.ContainsRune(`"'`, rune(s[0])) {
		return s[1 : len(s)-1]
	}
	return s
}
