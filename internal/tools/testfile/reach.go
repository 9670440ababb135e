package testfile

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

var imports = lazy.Compile(`(?m)^[ \t]*(?:` + strings.Join([]string{
	`import +\([^)]*\)`,
	`from +\S+ +import +\([^)]*\)`,
	`import +(?:type +)?(?:\w+, *)?\{[^}]*\}\s*from\s*\S+`,
	`(?:const|let|var) +(?:\{[^}]*\}|\w+) *= *require\([^)]*\)[\w.]*`,
	`use +[\w:]+(?:\{[^;]*\}|\*| as \w+)?`,
	`(?:import|from|package) [^;\n]*`,
}, "|") + `);?`)

// WithoutImports leaves out what a rename or a move must change.
func WithoutImports(text string) string { return imports().ReplaceAllString(text, "") }

var (
	assignment = lazy.Compile(`(?m)(?:^|[{;:])\s*(?:del +)?([A-Za-z_]\w*)((?:\.\w+|\[[^\]\n]*\])*)\s*[-+*/|]?=[^=>]`)
	patchWords = lazy.Compile(`(^|[^.\w])setattr\(|\bsys\.modules\b|\b__dict__\b|\bvars\(\w+\)\[|\bpatch\b.*\.(start|__enter__)\(|` +
		`\bpytest_(runtest_(makereport|logreport|call|protocol)|pyfunc_call|report_teststatus|sessionfinish)\b`)
	redirectWords = lazy.Compile(`\b(vi|jest)\.(mock|doMock)\(|\balias\b|\bmoduleNameMapper\b`)
)

// Patches reports text that replaces a part of the product, or the runner's results.
func Patches(file, text string) bool {
	return patchWords().MatchString(text) || slices.ContainsFunc(assignment().FindAllStringSubmatch(text, -1), func(m []string) bool {
		return isForeign(file, text, m[1], m[2] != "")
	})
}

// Redirects reports settings that put other modules in the place of those imported.
func Redirects(text string) bool { return redirectWords().MatchString(text) }

// isForeign reports an assignment to something that the file did not make.
func isForeign(file, text, name string, toMember bool) bool {
	if path.Ext(file) == ".go" {
		declares := regexp.MustCompile(`(?m)\b` + name + `\b[\w, ]*:=|\b(var|const) +[\w, ]*\b` + name + `\b|[(,\t] ?` + name + ` +[\w*\[]`)
		return name != "_" && !declares.MatchString(text)
	}
	return toMember && name != "os" && name != "module" && Mentions(strings.Join(imports().FindAllString(text, -1), "\n"), name)
}

// Mentions reports whether a text holds a whole word.
func Mentions(text, word string) bool {
	return regexp.MustCompile(`(^|\W)` + Pattern(word) + `($|\W)`).MatchString(text)
}

// Pattern is the regular expression for a name. A file's need not be UTF-8, as an expression must.
func Pattern(name string) string { return regexp.QuoteMeta(string([]rune(name))) }

var sourceName = lazy.Compile(`\.(go|py|rs|[cm]?[jt]sx?|java|kt|scala|cs|swift|php|rb|exs?|dart|lua|sh|c|cc|cpp|h|hpp)$`)

// IsSource reports a program's text, as against data and prose.
func IsSource(file string) bool {
	return sourceName().MatchString(path.Ext(file)) && !inTestdata().MatchString(file)
}

var definition = lazy.Compile(`(?m)^(?:\s*(?:pub +|async +|export +)*(?:def|fn|func|function|class) +(\w+)|(?:(?:const|let|var) +)?(\w+) *=[^=])`)

// Defines lists the functions of a text, and its names at the top level.
func Defines(text string) (names []string) {
	for _, m := range definition().FindAllStringSubmatch(WithoutImports(text), -1) {
		names = append(names, m[1]+m[2])
	}
	return names
}
