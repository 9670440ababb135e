package redgreen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/text/source"
	"github.com/ralph/ralph/internal/tools/stubs"
	"github.com/ralph/ralph/internal/tools/testfile"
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
			return testfile.RoleOf(file) == testfile.Test || testfile.RoleOf(file) == testfile.Settings || stubs.Exempt(file) || exempt.Match(p.Repo.Prefix+file)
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

func (p Prover) newStubs(base string, files []string) (problems []string) {
	var changes []source.Change
	for _, file := range files {
		changes = append(changes, source.Change{File: file, Old: p.earlier(base, file), New: p.current(file)})
	}
	for _, stub := range stubs.Added(changes) {
		problems = append(problems, stub.String())
	}
	return problems
}
