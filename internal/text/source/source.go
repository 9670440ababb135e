// Package source reads just enough of a program to tell its code from its
// comments and strings, and to find its functions. It takes any text, valid or not.
//
// The libraries that do this for several languages need cgo, or load all their
// grammars whenever the program starts.
package source

import (
	"slices"
	"strings"
)

// A Change is a file's text before and after. A file that is not there has none.
type Change struct{ File, Old, New string }

// Kind is a kind of token.
type Kind int

// The kinds. A Python docstring is a Comment, and a regular expression a String.
const (
	Symbol Kind = iota
	Word
	Number
	String
	Comment
)

// A Token is a piece of a file.
type Token struct {
	Kind Kind
	Text string
	// At is an offset in bytes. Line counts from 1.
	At, Line int
}

// End is the offset after the token.
func (t Token) End() int { return t.At + len(t.Text) }

// Is reports whether the token is one of these words or symbols.
func (t Token) Is(texts ...string) bool { return slices.Contains(texts, t.Text) }

// A File is a parsed text.
type File struct {
	Language Language
	Text     string
	// Code and Comments leave out the tests that a Rust file holds.
	Code, Comments []Token
	// partners holds, for each opening bracket in Code, where it closes.
	partners map[int]int
}

// Parse reads a text in the language that the file's name suggests.
func Parse(name, text string) *File {
	f := &File{Language: LanguageOf(name), Text: text}
	if strings.ContainsRune(text, 0) {
		return f
	}
	f.lex()
	f.pairBrackets()
	if f.Language == Rust {
		f.dropRustTests()
	}
	return f
}

// Token returns Code[i], or an empty token beyond either end.
func (f *File) Token(i int) Token {
	if i < 0 || i >= len(f.Code) {
		return Token{}
	}
	return f.Code[i]
}

// Closer returns the index of the bracket that closes token i, or else i.
func (f *File) Closer(i int) int { return max(i, f.partners[i]) }

// Find returns the first of these tokens from i on, without entering brackets or
// leaving those around i. If there is none it returns -1.
func (f *File) Find(i int, texts ...string) int {
	for ; i >= 0 && i < len(f.Code) && !f.Code[i].Is(")", "]", "}"); i = f.Closer(i) + 1 {
		if f.Code[i].Is(texts...) {
			return i
		}
	}
	return -1
}

// StartsLine reports whether token i is the first code on its line.
func (f *File) StartsLine(i int) bool {
	return i == 0 || strings.Contains(f.Text[f.Code[i-1].End():f.Code[i].At], "\n")
}

// LineEnd returns the last token of the line that goes on from token i. A line
// break within brackets ends no line.
func (f *File) LineEnd(i int) int {
	for i = f.Closer(i); i+1 < len(f.Code) && (!f.StartsLine(i+1) || f.Code[i].Is(`\`)); {
		i = f.Closer(i + 1)
	}
	return i
}

// LineAround returns the offsets of the line that holds an offset.
func (f *File) LineAround(at int) (start, end int) {
	rest, _, _ := strings.Cut(f.Text[at:], "\n")
	return strings.LastIndexByte(f.Text[:at], '\n') + 1, at + len(rest)
}

// Column is the number of bytes before token i on its line.
func (f *File) Column(i int) int {
	at := f.Code[i].At
	return len(strings.TrimPrefix(f.Text[strings.LastIndexByte(f.Text[:at], '\n')+1:at], bom))
}

// Between returns the text from one token to another, both included.
func (f *File) Between(first, last int) string {
	if last < first {
		return ""
	}
	return f.Text[f.Code[first].At:f.Code[last].End()]
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

func (f *File) pairBrackets() {
	f.partners = map[int]int{}
	var open []int
	for i, t := range f.Code {
		if closers[t.Text] != "" {
			open = append(open, i)
		} else if last := len(open) - 1; last >= 0 && t.Text == closers[f.Code[open[last]].Text] {
			f.partners[open[last]], open = i, open[:last]
		}
	}
}
