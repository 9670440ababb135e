// Package frontmatter reads the block of fields at the top of a Markdown file.
// People and agents write it as YAML, nearly: a title with a colon in it is
// common. So each field is read alone, as YAML if it can be and else as text.
package frontmatter

import (
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	block    = lazy.Compile(`(?s)\A\s*---[ \t]*\r?\n((?:.*?\n)??)(?:---|\.\.\.)[ \t]*(?:\r?\n|\z)`)
	fieldKey = lazy.Compile(`^["']?([A-Za-z_][\w -]*?)["']?[ \t]*:`)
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
func Parse(text string) (fields Fields, body string) {
	span := block().FindStringSubmatchIndex(text)
	if span == nil {
		return nil, text
	}
	start, matter := span[2], text[span[2]:span[3]]
	var keys [][]int
	at := 0
	for line := range strings.Lines(matter) {
		if key := fieldKey().FindStringSubmatchIndex(line); key != nil {
			keys = append(keys, []int{at, at + key[1], at + key[2], at + key[3]})
		}
		at += len(line)
	}
	fields = Fields{}
	for i, key := range keys {
		end := len(matter)
		if i+1 < len(keys) {
			end = keys[i+1][0]
		}
		fields[strings.ToLower(matter[key[2]:key[3]])] = Field{matter[key[1]:end], start + key[1]}
	}
	return fields, text[span[1]:]
}

// Text returns a field as it was written, without quotes: 007 stays 007.
func (f Fields) Text(key string) string {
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
	// Most fields are absent or plain, and a plan may have thousands of files.
	switch value := strings.TrimSpace(f.Raw); {
	case value == "":
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	case value == "[]":
		return &yaml.Node{Kind: yaml.SequenceNode}
	case isPlain(value):
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value}
	}
	var doc struct{ Value yaml.Node }
	if yaml.Unmarshal([]byte("value: "+f.Raw), &doc) != nil {
		return nil
	}
	return &doc.Value
}

// isPlain reports a value that YAML would read as it stands.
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
