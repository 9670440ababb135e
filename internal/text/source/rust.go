package source

import (
	"slices"

	"github.com/ralph/ralph/internal/text/lazy"
)

func (f *File) rustFunction(i int) (Function, bool) {
	if !f.Code[i].Is("fn") || f.Token(i+1).Kind != Word {
		return Function{}, false
	}
	open := f.Find(i, "{", ";")
	if !f.Token(open).Is("{") {
		return Function{}, false
	}
	header := i
	for header > 0 && !f.Code[header-1].Is("{", "}", ";") {
		header--
	}
	fn := Function{Name: f.Code[i+1].Text, First: i, Open: open, Last: f.Closer(open), Header: f.Between(header, i-1)}
	if after := f.Closer(f.Find(i, "(")) + 1; f.Token(after).Is("->") {
		fn.Results = []string{f.Between(after+1, f.Find(after, "where", "{")-1)}
	}
	return fn, true
}

var rustTestMark = lazy.Compile(`^#!?\[\s*(cfg\((all\()?test\b|(\w+::)*(test|rstest|bench)\b)`)

func (f *File) dropRustTests() {
	var code []Token
	for i := 0; i < len(f.Code); i++ {
		last, isTest := f.rustTestAt(i)
		if !isTest {
			code = append(code, f.Code[i])
			continue
		}
		from, to := f.Code[i].At, f.Code[last].At
		f.Comments = slices.DeleteFunc(f.Comments, func(t Token) bool { return from < t.At && t.At < to })
		i = last
	}
	f.Code = code
	f.pairBrackets()
}

// rustTestAt returns the end of the item that an attribute at i marks as a test.
func (f *File) rustTestAt(i int) (last int, found bool) {
	if !f.Code[i].Is("#") || !rustTestMark().MatchString(f.Text[f.Code[i].At:]) {
		return 0, false
	}
	if f.Token(i + 1).Is("!") {
		return len(f.Code) - 1, true
	}
	last = f.Closer(f.Find(i, "{", ";"))
	return last, last > i
}
