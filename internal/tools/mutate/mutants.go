package mutate

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/text/source"
)

// A mutant is an edit that makes the code wrong.
type mutant struct {
	edit
	// shown is the edit as a person would make it, with no care for the compiler.
	shown edit
	// empties marks one that gives no result in place of a wrong one.
	empties bool
}

func plainly(e edit) mutant { return mutant{edit: e, shown: e} }

func emptying(e, shown edit) []mutant { return []mutant{{e, shown, true}} }

func (m mutant) survivor() job.Survivor {
	e := m.shown
	start, _ := m.LineAround(e.from)
	_, end := m.LineAround(e.to)
	tidy := func(code string) string { return plain.Line(strings.Join(strings.Fields(code), " "), 200) }
	return job.Survivor{
		File: m.file, Line: 1 + strings.Count(m.Text[:start], "\n"),
		Original: tidy(m.Text[start:end]), Mutant: tidy(m.Text[start:e.from] + e.with + m.Text[e.to:end]),
	}
}

// mutants lists them in the order to try them: each unit's first before any unit's second.
func (c Code) mutants() []mutant {
	var lists [][]mutant
	for _, u := range c.units {
		if !u.isThin() && !u.isEmpty() {
			lists = append(lists, u.mutants())
		}
	}
	return interleave(lists)
}

func interleave(lists [][]mutant) (all []mutant) {
	for round := 0; len(lists) > 0; round++ {
		lists = slices.DeleteFunc(lists, func(list []mutant) bool { return len(list) <= round })
		for _, list := range lists {
			all = append(all, list[round])
		}
	}
	return all
}

// mutants begins with the crudest, which any test that asserts something notices.
func (u *unit) mutants() []mutant {
	if u.Language == source.Shell { // where a symbol is as often a word, a glob or a redirection
		return u.emptyBody()
	}
	var byLine [][]mutant
	var returns, statements []mutant
	for _, l := range u.added {
		if u.isMutable(l) {
			byLine = append(byLine, append(u.operators(l), u.condition(l)...))
			returns, statements = append(returns, u.emptyReturn(l)...), slices.Concat(statements, u.omission(l), u.emptyConstant(l))
		}
	}
	slices.Reverse(returns) // the last is that of the usual case
	crude := append(u.emptyBody(), returns...)
	if len(crude) > len(returns) && len(returns) > 0 {
		crude = slices.Delete(crude, 1, 2) // much the same as the empty body
	}
	first := min(1, len(crude))
	return slices.Concat(crude[:first], interleave(byLine), crude[first:], statements)
}

var (
	// A mutant of an assertion would fail like a test, and one of a log shows nothing.
	incidental = lazy.Compile(`^((debug_)?assert|console\.|(self\.|this\.|\w\.)?_?(?i:s?log(ger|ging)?)(\.|::)|warnings\.|(trace|debug|info|warn)!)`)
	declares   = lazy.Compile(`^(export |pub )?(type|interface|declare|import|from|use|package|impl|struct|class|enum|trait|def|async def|func|fn)\b|^[#@]`)
	assigns    = lazy.Compile(`^[^(]*[^=!<>]=[^=>]`)
)

func (u *unit) isMutable(l line) bool {
	text := u.Between(l.first, l.last)
	if u.function != nil {
		return l.last > u.function.Open && !incidental().MatchString(text)
	}
	// Without functions to go by, types and settings cannot be told from code.
	return !incidental().MatchString(text) && !declares().MatchString(text) && !strings.Contains(text, "__name__") &&
		(u.Language.IsFlat() || assigns().MatchString(text) || u.Code[l.first].Is("if", "elif", "while"))
}
