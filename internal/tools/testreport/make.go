package testreport

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	makeCall = lazy.Compile(`(?:\bmake|\$\(MAKE\)) +([^;&|\n]*)`)
	// makeRule matches a rule's targets, its prerequisites and its recipe.
	makeRule = lazy.Compile(`(?m)^([^\s:=#][^:=\n]*)::?([^:=\n][^=\n]*)?$((?:\n\t.*)*)`)
)

func (p project) makeTest() string { return when(p.hasTarget("test"), "make test") }

func (p project) hasTarget(name string) bool { return len(p.recipesCalled("make "+name)) > 0 }

// recipesCalled gives each rule's prerequisites as a further call of make.
func (p project) recipesCalled(command string) (recipes []string) {
	for _, call := range makeCall().FindAllStringSubmatch(command, -1) {
		isGoal := func(target string) bool { return slices.Contains(strings.Fields(call[1]), target) }
		for _, rule := range makeRule().FindAllStringSubmatch(p.read("GNUmakefile", "Makefile", "makefile"), -1) {
			if slices.ContainsFunc(strings.Fields(rule[1]), isGoal) {
				recipes = append(recipes, "make "+rule[2]+rule[3])
			}
		}
	}
	return recipes
}
