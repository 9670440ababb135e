package mutate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/source"
)

// A probe makes a file, once, when its unit is entered. Each takes the quoted path and a number of its own.
const (
	goProbe     = `ralphProbe%[2]d.Do(func() { _ = ralphOS%[2]d.Mkdir(%[1]s, 0o700) })`
	goImports   = `; import (ralphOS%[1]d "os"; ralphSync%[1]d "sync")`
	goVariable  = "\nvar ralphProbe%[1]d ralphSync%[1]d.Once\n"
	pythonProbe = `"_ralph%[2]d" in globals() or globals().update(_ralph%[2]d=(lambda p: p.close(p.open(%[1]s, p.O_CREAT)))(__import__("posix")))`
	rustProbe   = `{ extern crate std; static ONCE: std::sync::Once = std::sync::Once::new(); ONCE.call_once(|| { let _ = std::fs::create_dir(%[1]s); }); }`
	scriptProbe = `void (Object(Math).ralph%[2]d || Function("path", "Math.ralph%[2]d = 1; try { process.getBuiltinModule('fs').mkdirSync(path) } catch {}")(%[1]s))`
)

// The most that may be added to a main, or to the top level of a script, with no test.
const (
	mostBranches = 2
	mostLines    = 15
)

// probe returns the edits that make the unit leave a mark.
func (u *unit) probe(mark string, n int) []edit {
	fill := func(format string) string { return fmt.Sprintf(format, strconv.Quote(mark), n) }
	switch {
	case u.Language == source.Go:
		return []edit{u.insert(u.Code[1].End(), fmt.Sprintf(goImports, n)), u.atEntry(fill(goProbe)), u.insert(len(u.Text), fmt.Sprintf(goVariable, n))}
	case u.Language == source.Shell:
		return []edit{u.atEntry(": >" + strconv.Quote(mark))}
	case u.Language == source.Rust:
		return []edit{u.atEntry(fill(rustProbe))}
	case u.Language == source.Python && u.function != nil:
		return []edit{u.atEntry(fill(pythonProbe))}
	case u.Language == source.Python:
		return []edit{u.before(u.firstBranch(), fill(pythonProbe))}
	case u.function == nil:
		return []edit{u.before(u.firstBranch(), fill(scriptProbe))}
	case u.Code[u.function.Open].Is("=>"):
		return []edit{u.insert(u.Code[u.function.Open+1].At, "Boolean("+fill(scriptProbe)+") ? "+u.undefined()+" : ")}
	}
	return []edit{u.atEntry(fill(scriptProbe))}
}

var (
	// What is built only for some machines, or run by the compiler, leaves no mark on this one.
	conditionalFile = lazy.Compile(`_(windows|darwin|linux|\w+bsd|plan9|js|wasm|wasip1|android|ios|solaris|arm64|arm|amd64|386)\.go$`)
	conditionalCode = lazy.Compile(`(?m)^(//go:build |#!\[cfg\()`)
	conditionalItem = lazy.Compile(`\bconst\b|#\[(cfg\(|proc_macro)|@(numba\.)?n?jit\b`)
)

// needsTest reports whether the unit is code that a test can and should enter.
func (u *unit) needsTest() bool {
	switch {
	case u.Language.IsFlat() || u.isThin() || u.isEmpty():
		return false
	case u.function == nil:
		return u.firstBranch() >= 0 && u.branches() > mostBranches
	}
	return !conditionalItem().MatchString(u.function.Header) &&
		!conditionalFile().MatchString(u.file) && !conditionalCode().MatchString(u.Text)
}

// isThin reports a main to which little was added but calls.
func (u *unit) isThin() bool {
	return u.name() == "main" && len(u.added) <= mostLines && u.branches() <= mostBranches
}

// isEmpty reports a function that only declares something.
func (u *unit) isEmpty() bool {
	if u.function == nil {
		return false
	}
	body := u.Body(*u.function)
	return len(body) == 0 || body[0].Is("pass", "...") && len(body) == 1 ||
		len(body) > 1 && body[0].Is("raise") && strings.HasPrefix(body[1].Text, "NotImplemented")
}

func isBranch(t source.Token) bool { return t.Is("if", "elif", "for", "while", "case", "match") }

func (u *unit) branches() (n int) {
	for _, l := range u.added {
		if slices.ContainsFunc(u.Code[l.first:l.last+1], isBranch) {
			n++
		}
	}
	return n
}

// firstBranch finds where the top level of a script begins to decide things, or returns -1.
func (u *unit) firstBranch() int {
	for _, l := range u.lines {
		if isBranch(u.Code[l.first]) && u.Column(l.first) == 0 && (u.Language == source.Python || u.Language.IsScript()) {
			return l.first
		}
	}
	return -1
}
