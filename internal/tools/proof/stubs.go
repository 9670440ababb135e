package proof

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/plain"
)

// Stubs looks for marks of unfinished work in the lines added since base. With
// no base it goes by the scope's, else by HEAD. Tests, prose and the files that
// match exclude are exempt.
func (p Prover) Stubs(base string, exclude []string) (Verdict, error) {
	exempt, err := p.Repo.Globs(exclude)
	if err != nil {
		return Verdict{}, err
	}
	if base, err = p.stubBase(base); err != nil {
		return Verdict{}, err
	}
	return p.prove("stubs", func(a *attempt) error {
		files, err := a.files(base, a.tree)
		files = slices.DeleteFunc(files, func(file string) bool {
			return roleOf(file) == testFile || roleOf(file) == settings || notSource(file) || exempt.Match(p.Repo.Prefix+file)
		})
		a.refuse(Unproved, p.newStubs(base, files)...)
		a.evidence.Detail = fmt.Sprintf("none added (files changed: %d)", len(files))
		return err
	})
}

func (p Prover) stubBase(rev string) (string, error) {
	commit, err := p.Repo.Resolve(cmp.Or(rev, p.Run.ScopeBase, "HEAD"))
	if err == nil && commit == "" && rev != "" {
		err = fmt.Errorf("%q is not a commit of this repository", rev)
	}
	return commit, err
}

var foreign = lazy.Compile(`(^|/)vendor/|\.(lock|sum)$|-lock\.(json|yaml)$`)

func notSource(file string) bool { return isProse(file) || foreign().MatchString(file) }

// newStubs counts across files, so that a mark that only moved is not new.
func (p Prover) newStubs(base string, files []string) []string {
	old := map[string]int{}
	for _, file := range files {
		for _, s := range stubsIn(file, p.earlier(base, file)) {
			old[s.text]++
		}
	}
	var problems []string
	for _, file := range files {
		for _, s := range stubsIn(file, p.current(file)) {
			if old[s.text]--; old[s.text] < 0 {
				problems = append(problems, fmt.Sprintf("%s:%d is unfinished: %s", file, s.line, plain.Line(s.text, 120)))
			}
		}
	}
	return problems
}

type stub struct {
	line int
	text string
}

var (
	stubMark = lazy.Compile(`(^|[^\pL\pN_])((TODO|FIXME|XXX|HACK|NotImplementedError)($|[^\pL\pN_])|(todo|unimplemented)!\s*[(\[{])`)
	harmless = lazy.Compile(`\bcontext\.TODO\(\)|\bexcept\b.*NotImplementedError`)
	// A function with nothing in it but a docstring, comments and pass.
	emptyFunction = lazy.Compile(`(?m)(^[ \t]*@.*(?:abstract|overload).*\n)?^[ \t]*((?:async +)?def +\w+)\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)[^:\n]*:(?:\s*#.*)*\s*(?:"""(?:[^"]|""?[^"])*"""\s*)?(?:#.*\s*)*pass[ \t]*(?:#.*)?$`)
)

func stubsIn(file, text string) []stub {
	if strings.ContainsRune(text, 0) {
		return nil
	}
	if roleOf(file) == inlineTests {
		text, _ = splitRust(text)
	}
	var stubs []stub
	for i, line := range strings.Split(text, "\n") {
		if stubMark().MatchString(harmless().ReplaceAllString(line, "")) {
			stubs = append(stubs, stub{i + 1, strings.TrimSpace(line)})
		}
	}
	if path.Ext(file) != ".py" {
		return stubs
	}
	for _, at := range emptyFunction().FindAllStringSubmatchIndex(text, -1) {
		if abstract := at[2] >= 0; !abstract {
			stubs = append(stubs, stub{strings.Count(text[:at[1]], "\n") + 1, text[at[4]:at[5]] + " has only pass for a body"})
		}
	}
	return stubs
}
