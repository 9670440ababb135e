package mutate

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/source"
)

// emptyBody makes a new function return at once, with an empty result.
func (u *unit) emptyBody() []mutant {
	fn := u.function
	if fn == nil || len(u.added) == 0 || !u.isRewritten() {
		return nil
	}
	if u.Code[fn.Open].Is("=>") {
		return emptying(u.insert(u.Code[fn.Open+1].At, "true ? "+u.undefined()+" : "), u.replace(fn.Open+1, fn.Last, u.nothing()))
	}
	statement, body := strings.TrimSpace("return "+u.nothing()), u.Body(*fn)
	shown := u.insert(body[0].At, statement+"; ")
	if body[0].Line == body[len(body)-1].Line {
		shown = u.replace(fn.Open+1, fn.Open+len(body), statement)
	}
	if shown.with == u.Text[shown.from:shown.to] {
		return nil
	}
	return emptying(u.atEntry(u.earlyReturn()), shown)
}

// emptyReturn gives an empty result in place of that of a return statement.
func (u *unit) emptyReturn(l line) []mutant {
	if u.function == nil || !u.Code[l.first].Is("return") || l.last == l.first {
		return nil
	}
	last := u.LineEnd(l.first)
	if value := strings.TrimSuffix(u.Between(l.first+1, last), ";"); value == "" || value == u.nothing() || isConstant().MatchString(value) {
		return nil
	}
	shown := u.replace(l.first+1, last, u.nothing())
	if u.Language.IsScript() { // where an if needs no braces, and so takes only one statement
		return emptying(u.insert(u.Code[l.first+1].At, "true ? "+u.undefined()+" : "), shown)
	}
	return emptying(u.insert(u.Code[l.first].At, u.earlyReturn()+"; "), shown)
}

var constant = lazy.Compile(`^(export )?(const )?[A-Z][A-Z\d_]+(: [^=]+)? = [\[({"']`)

// emptyConstant takes away the value of a script's table or text.
func (u *unit) emptyConstant(l line) []mutant {
	if u.function != nil || u.Language != source.Python && !u.Language.IsScript() || !constant().MatchString(u.Between(l.first, l.last)) {
		return nil
	}
	value := u.Find(l.first, "=") + 1
	if value == 0 {
		return nil
	}
	return emptying(u.replace(value, u.Closer(value), u.undefined()), u.replace(value, u.Closer(value), u.nothing()))
}

var isConstant = lazy.Compile(`^(?i:true|false|null|none)$`)

// earlyReturn is hidden in an if, so that no compiler finds dead code after it.
func (u *unit) earlyReturn() string {
	switch {
	case u.Language == source.Python:
		return "return None"
	case u.Language == source.Shell:
		return "return 0"
	case u.Language.IsScript():
		return "if (Math.PI) return " + u.undefined()
	}
	return "if true { return " + u.nothing() + " }"
}

func (u *unit) undefined() string {
	if u.Language == source.TypeScript {
		return "(undefined as never)"
	}
	return u.nothing()
}

// nothing is the emptiest result that a function can have.
func (u *unit) nothing() string {
	var values []string
	switch u.Language {
	case source.Python:
		return "None"
	case source.Shell:
		return "0"
	case source.Go:
		for _, result := range u.function.Results {
			values = append(values, goZero(result))
		}
	case source.Rust:
		for _, result := range u.function.Results {
			values = append(values, rustZero(result))
		}
	default:
		return "undefined"
	}
	return strings.Join(values, ", ")
}

var (
	goNumber   = lazy.Compile(`^(u?int\d*|float\d+|byte|rune)$`)
	goNilable  = lazy.Compile(`^(error$|any$|\*|\[\]|map\[|func\b|chan\b)`)
	rustResult = lazy.Compile(`^(\w+::)*Result\b`)
)

func goZero(typeName string) string {
	switch {
	case typeName == "string":
		return `""`
	case typeName == "bool":
		return "false"
	case goNumber().MatchString(typeName):
		return "0"
	case goNilable().MatchString(typeName):
		return "nil"
	}
	return "*new(" + typeName + ")"
}

func rustZero(typeName string) string {
	if rustResult().MatchString(typeName) {
		return "Ok(Default::default())"
	}
	return "Default::default()"
}

// atEntry puts a statement first in a function that has a block for its body.
func (u *unit) atEntry(statement string) edit {
	if u.Language != source.Python {
		return u.insert(u.Code[u.function.Open].End(), " "+statement+";")
	}
	return u.before(u.function.Open+1, statement)
}

// before puts a statement before the one that begins with token i.
func (u *unit) before(i int, statement string) edit {
	at := u.Code[i].At
	if u.Language == source.Python && u.StartsLine(i) {
		return u.insert(at, statement+"\n"+u.Text[at-u.Column(i):at])
	}
	return u.insert(at, statement+"; ")
}

// isRewritten reports a function that is new, or whose whole body is.
func (u *unit) isRewritten() bool {
	return !slices.ContainsFunc(u.lines, func(l line) bool {
		return l.last > u.function.Open && u.Code[l.first].Kind != source.Symbol && !slices.Contains(u.added, l)
	})
}
