package prove

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// lines leaves out the blank ones.
func lines(text string) []string {
	return lists.Filter(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) != "" })
}

// difference returns the lines that only the one has, and those that only the other has.
func difference(old, now []string) (lost, gained string) {
	return strings.Join(lacking(old, now), "\n"), strings.Join(lacking(now, old), "\n")
}

// lacking returns the lines of which others has too few, whatever their layout.
func lacking(lines, others []string) []string {
	key := func(line string) string { return strings.TrimSuffix(strings.Join(strings.Fields(line), ""), ",") }
	count := map[string]int{}
	for _, line := range others {
		count[key(line)]++
	}
	return lists.Filter(lines, func(line string) bool {
		count[key(line)]--
		return count[key(line)] < 0
	})
}

func substance(text string) []string { return testfile.Substance(testfile.WithoutImports(text)) }

// frame matches a line, without its spaces, that only opens or closes a group of tests.
var frame = lazy.Compile(`^(describe\(|classTest|mod\w+[{;]$|#\[cfg\(test\)\]$|[)}\];]+$)`)

// losesALine overlooks imports, comments and layout.
func losesALine(old, now string) bool {
	had, has := substance(old), substance(now)
	return strings.Join(had, "") != strings.Join(has, "") &&
		slices.ContainsFunc(lacking(had, has), func(line string) bool { return !frame().MatchString(line) })
}
