package stubs

import (
	"slices"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/source"
)

// A method is known by the name of its class, and its own.
type method struct{ class, name string }

var (
	name = lazy.Compile(`\w+`)
	// What these decorators mark needs no body.
	bodiless  = lazy.Compile(`(?m)^\s*@[\w.]*(abstract|overload|override|hookspec|singledispatch|\.group|\.callback)`)
	declaring = lazy.Compile(`[(\[,=.\s](Protocol|ABC|ABCMeta|Interface)\b`)
	exception = lazy.Compile(`\(.*(Exception|Error|Warning)\b`)
)

// lineage returns the name of a function's class, and the names of its bases.
func lineage(fn source.Function) (class string, bases []string) {
	if words := name().FindAllString(fn.Class, -1); len(words) > 1 {
		return words[1], words[2:]
	}
	return "", nil
}

// overridden lists the methods that a subclass gives a body.
func overridden(files []file) map[method]bool {
	methods := map[method]bool{}
	for _, f := range files {
		for _, fn := range f.functions {
			_, bases := lineage(fn)
			for _, base := range bases {
				if body := f.Body(fn); len(body) > 0 && !body[0].Is("pass", "...", "raise") {
					methods[method{base, fn.Name}] = true
				}
			}
		}
	}
	return methods
}

func isAbstract(fn source.Function, overridden map[method]bool) bool {
	class, _ := lineage(fn)
	return bodiless().MatchString(fn.Header) || declaring().MatchString(fn.Class) || overridden[method{class, fn.Name}]
}

// inAbstract reports whether token i begins the body of an abstract method.
func (f file) inAbstract(i int, overridden map[method]bool) bool {
	return slices.ContainsFunc(f.functions, func(fn source.Function) bool { return fn.Open+1 == i && isAbstract(fn, overridden) })
}

func (f file) emptyFunctions(overridden map[method]bool) (found []Stub) {
	for _, fn := range f.functions {
		body := f.Body(fn)
		if f.Language != source.Python || len(body) != 1 || !body[0].Is("pass", "...") {
			continue
		}
		if !isAbstract(fn, overridden) && !exception().MatchString(fn.Class) {
			found = append(found, Stub{f.name, body[0].Line, "def " + fn.Name + " has only " + body[0].Text + " for a body", cureEmpty})
		}
	}
	return found
}
