package mutate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/source"
)

// opposites gives what an operator becomes. Each is a symbol, a colon, and its replacements.
const opposites = `==:!= !=:== ===:!== !==:=== <:>=,<= <=:>,< >:<=,>= >=:<,> +:- -:+ *:/ /:* //:* %:* +=:-= -=:+= *=:/= ` +
	`&&:|| ||:&& and:or or:and true:false false:true True:False False:True`

func oppositesOf(text string) []string {
	for entry := range strings.FieldsSeq(opposites) {
		if from, to, _ := strings.Cut(entry, ":"); from == text {
			return strings.Split(to, ",")
		}
	}
	return nil
}

func (u *unit) operators(l line) (found []mutant) {
	var numbers []mutant
	if u.function != nil {
		l.first = max(l.first, u.function.Open+1)
	}
	for i := l.first; i <= l.last; i++ {
		t := u.Code[i]
		if n, err := strconv.Atoi(t.Text); err == nil && !u.Token(i-1).Is(".") && strconv.Itoa(n) == t.Text {
			numbers = append(numbers, plainly(u.replace(i, i, strconv.Itoa(n+1))))
		}
		if t.Kind == source.Symbol && !u.isBinary(i) {
			continue
		}
		for _, other := range oppositesOf(t.Text) {
			found = append(found, plainly(u.replace(i, i, other)))
		}
	}
	return append(found, numbers...)
}

// isBinary tells an operator from a sign, a pointer, a generic's bracket, a tag and the joining of strings.
func (u *unit) isBinary(i int) bool {
	before, t, after := u.Token(i-1), u.Code[i], u.Token(i+1)
	spaced := before.End() < t.At
	switch {
	case !before.EndsValue() || spaced != (t.End() < after.At) || after.Is(")", ",", ">"):
		return false
	case t.Is("*") && before.Is("]"):
		return spaced || u.Language != source.Go
	case t.Is("<", ">"):
		return spaced || u.Language == source.Python || u.Language == source.Go
	}
	return !t.Is("+", "%", "+=") || before.Kind != source.String && after.Kind != source.String
}

// condition negates the test of an if, unless its operator is mutated to that effect.
func (u *unit) condition(l line) []mutant {
	at := slices.IndexFunc(u.Code[l.first:min(l.first+3, l.last)], func(t source.Token) bool { return t.Is("if", "elif") })
	if at < 0 || at > 0 && u.Language == source.Python {
		return nil
	}
	first, last, format := l.first+at+1, u.Closer(l.first+at+1), "(!%s)"
	switch u.Language {
	case source.Python:
		last, format = u.Find(first, ":")-1, "not (%s)"
	case source.Ruby:
		last, format = l.last, "!(%s)"
	case source.Go, source.Rust:
		last, format = u.Find(first, "{")-1, "!(%s)"
		if end := u.Find(first, ";", "{"); u.Token(end).Is(";") {
			first = end + 1
		}
	}
	if last < first || slices.ContainsFunc(u.Code[first:last+1], func(t source.Token) bool { return t.Is("let", "==", "!=", "===", "!==", "<", ">", "<=", ">=") }) {
		return nil
	}
	return []mutant{plainly(u.replace(first, last, fmt.Sprintf(format, u.Between(first, last))))}
}

var effect = lazy.Compile(`^(raise |throw |[\w.]+(\(|(\.\w+|\[.*\]) ?[-+]?= |\+\+|--))`)

// omission leaves out a statement that is there for its effect.
func (u *unit) omission(l line) []mutant {
	before, last := u.Token(l.first-1), u.Code[l.last]
	isStatement := u.function != nil && u.LineEnd(l.first) == l.last && effect().MatchString(u.Between(l.first, l.last)) &&
		!last.Is(",", ":", "{", "}") && !u.Token(l.last+1).Is(")", "]", ".") && !before.Is("(", "[", ",", "=", "=>", ".") &&
		(u.Language != source.Rust || last.Is(";")) && !u.Code[l.first].Is("if", "while", "for", "return", "super")
	if !isStatement {
		return nil
	}
	if u.Language == source.Python {
		return []mutant{plainly(u.replace(l.first, l.last, "pass"))}
	}
	return []mutant{plainly(u.replace(l.first, l.last, "{}"))}
}
