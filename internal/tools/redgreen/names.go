package redgreen

import (
	"slices"

	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

func answersAny(t testreport.Test, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return t.Answers(name) })
}

// declarations holds the tests that each test file declares.
type declarations []testfile.Declared

func (d declarations) has(name string) bool {
	return slices.ContainsFunc(d, func(file testfile.Declared) bool { return file.Has(name) })
}

func (a *attempt) declarations() (declarations, error) {
	files, err := a.files("", a.tree)
	var all declarations
	for _, file := range files {
		if role := testfile.RoleOf(file); (role == testfile.Test || role == testfile.InlineTests) && !testfile.IsProse(file) {
			all = append(all, testfile.DeclaredIn(testfile.Guarded(file, a.current(file))))
		}
	}
	return all, err
}

func (a *attempt) ignores(t testreport.Test) bool { return answersAny(t, a.Ignore) }
