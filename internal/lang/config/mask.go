package config

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/lazy"
)

// Mask blanks the phone's secrets in the text of a settings file, and moves nothing.
// Every file is loaded so, which keeps them out of journals, listings and diagnostics.
func Mask(text string) string {
	if lower := strings.ToLower(text); !strings.Contains(lower, "robot") && !strings.Contains(lower, "ntfy") {
		return text
	}
	root, fault := yamltree.ParseMapping("", text)
	if fault != nil {
		// It will not load, but the error quotes a line.
		return secretLike().ReplaceAllStringFunc(text, blank)
	}
	masked := text
	for key, section := range root.All() {
		if grammar.IsPhone(key.Text) {
			masked = blankWithin(masked, section)
		}
	}
	// Through an alias a hook may share the value, and then needs it.
	if after, fault := yamltree.ParseMapping("", masked); fault != nil || !reflect.DeepEqual(besidePhone(root), besidePhone(after)) {
		return text
	}
	return masked
}

// secretLike matches a bot's token, and a URL.
var secretLike = lazy.Compile(`\d+:[\w-]{20,}|\w+://[^\s"',}]+`)

// blankWithin goes by a value's look, so that one under a misspelt key is blanked too.
func blankWithin(text string, section *yamltree.Node) string {
	section.Visit(func(n *yamltree.Node) {
		secret := strings.TrimSpace(n.Text)
		if !strings.ContainsAny(secret, ":/") || n.Pos.Line < 1 {
			return
		}
		lines := strings.SplitAfterN(text, "\n", n.Pos.Line)
		lines[len(lines)-1] = strings.Replace(lines[len(lines)-1], secret, blank(secret), 1)
		text = strings.Join(lines, "")
	})
	return text
}

func blank(secret string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return 'x'
		}
		return r
	}, secret)
}

// besidePhone leaves out the homes of anchors too.
func besidePhone(root *yamltree.Node) any {
	rest := *root
	rest.Entries = slices.DeleteFunc(slices.Clone(root.Entries), func(e yamltree.Entry) bool {
		return grammar.IsPhone(e.Key.Text) || strings.HasPrefix(e.Key.Text, "x-")
	})
	return rest.Data()
}
