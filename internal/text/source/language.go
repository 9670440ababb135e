package source

import (
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// A Language is a way to read a file.
type Language int

// The languages. Braces stands for C and its like. In Other, every usual way to
// write a comment or a string is taken for one.
const (
	Other Language = iota
	Go
	Python
	JavaScript
	TypeScript
	Rust
	Shell
	Braces
	PHP
	Ruby
)

var extensions = [...]string{
	Go:         ".go",
	Python:     ".py .pyi .pyw",
	JavaScript: ".js .jsx .mjs .cjs",
	TypeScript: ".ts .tsx .mts .cts",
	Rust:       ".rs",
	Shell:      ".sh .bash .bats",
	Braces:     ".c .h .cc .cpp .cxx .hpp .java .kt .kts .scala .cs .swift .dart",
	PHP:        ".php",
	Ruby:       ".rb",
}

// LanguageOf goes by a file's extension.
func LanguageOf(name string) Language {
	for language, list := range extensions {
		if slices.Contains(strings.Fields(list), strings.ToLower(path.Ext(name))) {
			return Language(language)
		}
	}
	return Other
}

// IsScript reports JavaScript, with types or without.
func (l Language) IsScript() bool { return l == JavaScript || l == TypeScript }

// IsFlat reports a language whose code is read line by line, since its functions are not found.
func (l Language) IsFlat() bool { return l == Braces || l == PHP || l == Ruby }

const (
	slashComment = `//[^\n]*|/\*(?s:.*?)\*/`
	quoted       = `"(?:\\(?s:\r?.)|[^"\\\n])*"|'(?:\\(?s:\r?.)|[^'\\\n])*'`
	tripleQuoted = `"""(?s:\\.|.)*?"""|'''(?s:\\.|.)*?'''`
)

// A syntax matches a comment or a string at the start of a text.
type syntax struct{ comment, text pattern }

func newSyntax(comment, text string) syntax {
	return syntax{lazy.Compile(`^(?:` + comment + `)`), lazy.Compile(`^(?:` + text + `)`)}
}

var syntaxes = [...]syntax{
	Other:      newSyntax(`(?:#|--\s|;;|%\s)[^\n]*|<!--(?s:.*?)-->|`+slashComment, tripleQuoted+`|`+quoted),
	Go:         newSyntax(slashComment, quoted+"|`[^`]*`"),
	Python:     newSyntax(`#[^\n]*`, `(?i:[rbuft]{0,2})(?:`+tripleQuoted+`|`+quoted+`)`),
	JavaScript: newSyntax(slashComment+`|#![^\n]*`, quoted),
	TypeScript: newSyntax(slashComment+`|#![^\n]*`, quoted),
	Rust:       newSyntax(`//[^\n]*`, `[bc]?"(?s:\\.|[^"\\])*"|b?'(?:\\.[^'\n]*|[^'\\\n])'`),
	Shell:      newSyntax(`#[^\n]*`, quoted),
	Braces:     newSyntax(slashComment, tripleQuoted+`|`+quoted),
	PHP:        newSyntax(`#(?:[^\[\n][^\n]*|\n)|<!--(?s:.*?)-->|`+slashComment, quoted),
	Ruby:       newSyntax(`#[^\n]*|=begin\b(?s:.*?)\n=end\b`, quoted),
}
