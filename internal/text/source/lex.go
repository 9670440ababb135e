package source

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ralph/ralph/internal/text/lazy"
)

const bom = "\uFEFF"

type pattern func() *regexp.Regexp

func (p pattern) length(text string) int { return len(p().FindString(text)) }

var (
	word      pattern = lazy.Compile(`^[\pL_$][\pL\pN\pM_$]*`)
	number    pattern = lazy.Compile(`^\d(?:[eE][-+]\d|\w|\.\d)*`)
	symbol    pattern = lazy.Compile(`^(?:\.\.[.=]?|[=!]==|[-=]>|<-|::|\+\+|--|(?:&&|\|\||\?\?|\*\*|<<|//|[-+*/%&|^<>=!:])=?)`)
	regex     pattern = lazy.Compile(`^/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+/[a-z]*`)
	rawOpener pattern = lazy.Compile(`^[bc]?r#*"`)
)

func (f *File) lex() {
	line, last := 1, 0
	for at := skipSpace(f.Text, 0); at < len(f.Text); {
		line += strings.Count(f.Text[last:at], "\n")
		kind, length := f.Language.next(f.Text[at:], f.Token(len(f.Code)-1))
		t := Token{kind, f.Text[at : at+length], at, line}
		if kind == Comment {
			f.Comments = append(f.Comments, t)
		} else {
			f.Code = append(f.Code, t)
		}
		last, at = at, skipSpace(f.Text, t.End())
	}
	if f.Language == Python {
		f.partDocstrings()
	}
}

func skipSpace(text string, at int) int {
	return len(text) - len(strings.TrimLeft(text[at:], " \t\r\n\f"+bom))
}

// next measures the token at the start of text.
func (l Language) next(text string, previous Token) (Kind, int) {
	if n := l.comment(text, previous); n > 0 {
		return Comment, n
	}
	if n := l.literal(text, previous); n > 0 {
		return String, n
	}
	if n := word.length(text); n > 0 {
		return Word, n
	}
	if n := number.length(text); n > 0 {
		return Number, n
	}
	_, size := utf8.DecodeRuneInString(text)
	return Symbol, max(size, symbol.length(text))
}

func (l Language) comment(text string, previous Token) int {
	switch {
	case l == Rust && strings.HasPrefix(text, "/*"):
		return nestedComment(text)
	case l == Other && previous.Is(":") && strings.HasPrefix(text, "//"): // a URL
		return 0
	case l == Shell && previous.Is("$", "{", "#") && !strings.HasPrefix(text, "# "): // $# and ${#name}
		return 0
	}
	return syntaxes[l].comment.length(text)
}

func (l Language) literal(text string, previous Token) int {
	switch {
	case l.IsScript() && text[0] == '`':
		return l.template(text)
	// JSX closes its tags with </ and />.
	case l.IsScript() && text[0] == '/' && !previous.EndsValue() && !previous.Is("<") && !strings.HasPrefix(text, "/>"):
		return regex.length(text)
	case l == Rust && rawOpener.length(text) > 0:
		opener := rawOpener().FindString(text)
		_, rest, _ := strings.Cut(text[len(opener):], `"`+strings.Repeat("#", strings.Count(opener, "#")))
		return len(text) - len(rest)
	}
	return syntaxes[l].text.length(text)
}

func nestedComment(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// template measures a template literal, with the code and templates within it.
func (l Language) template(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '`':
			return i + 1
		case strings.HasPrefix(text[i:], "${"):
			i += l.braced(text[i+1:])
		}
	}
	return len(text)
}

// braced measures code from an opening brace to its partner.
func (l Language) braced(text string) int {
	var t Token
	for at, depth := 0, 0; at < len(text); at = skipSpace(text, t.End()) {
		kind, length := l.next(text[at:], t)
		switch t = (Token{Kind: kind, Text: text[at : at+length], At: at}); t.Text {
		case "{":
			depth++
		case "}":
			if depth--; depth == 0 {
				return t.End()
			}
		}
	}
	return len(text)
}

// EndsValue reports whether an operator after this token has a left operand.
func (t Token) EndsValue() bool {
	if t.Kind == Symbol {
		return t.Is(")", "]")
	}
	return !t.Is("return", "yield", "case", "typeof", "await", "else", "if", "elif", "while", "in", "of", "and", "or", "not",
		"import", "export", "function", "lambda", "move", "mut", "as", "match", "for")
}

// partDocstrings moves to the comments each string that is a statement by itself.
func (f *File) partDocstrings() {
	f.pairBrackets()
	var code []Token
	for i := 0; i < len(f.Code); {
		end := f.LineEnd(i)
		if end == i && f.Code[i].Kind == String {
			f.Comments = append(f.Comments, f.Code[i])
		} else {
			code = append(code, f.Code[i:end+1]...)
		}
		i = end + 1
	}
	f.Code = code
	slices.SortFunc(f.Comments, func(a, b Token) int { return a.At - b.At })
}
