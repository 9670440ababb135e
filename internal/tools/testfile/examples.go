package testfile

import (
	"fmt"
	"path"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/source"
)

var (
	pythonExample = lazy.Compile(`(?m)^[ \t]*>>> .*(?:\n[ \t]*[^\s"'].*|\n[ \t]*(?:'[^']|"[^"]).*)*`)
	rustDoc       = lazy.Compile(`(?m)(?:^[ \t]*//[/!].*\n)+`)
	rustDocMark   = lazy.Compile(`(?m)^[ \t]*//[/!]`)
	rustExample   = lazy.Compile("(?s)```.*?```")
)

// A Doc is a doc comment with examples that a runner may take for tests.
type Doc struct {
	Text string
	// Examples holds their lines, without the prose between.
	Examples []string
}

// DocsOf finds those of Python and Rust.
func DocsOf(file, text string) (docs []Doc) {
	add := func(doc string, examples []string) {
		if len(examples) > 0 {
			docs = append(docs, Doc{doc, strings.Split(strings.Join(examples, "\n"), "\n")})
		}
	}
	switch path.Ext(file) {
	case ".py":
		for _, comment := range source.Parse(file, text).Comments {
			add(comment.Text, pythonExample().FindAllString(comment.Text, -1))
		}
	case ".rs":
		for _, doc := range rustDoc().FindAllString(text, -1) {
			doc = rustDocMark().ReplaceAllString(doc, "///")
			add(doc, rustExample().FindAllString(doc, -1))
		}
	}
	return docs
}

// On returns an empty function that has the doc, to add to the end of such a file.
func (d Doc) On(file, function string) string {
	if path.Ext(file) == ".rs" {
		return fmt.Sprintf("\n%s#[allow(dead_code)]\nfn %s() {}\n", d.Text, function)
	}
	return fmt.Sprintf("\n\ndef %s():\n    %s\n", function, d.Text)
}
