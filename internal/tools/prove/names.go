package prove

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// IsUnknown reports a declaration's name that is no file on disk, and no file or test in any
// of some trees. It goes by their text, so it misses a test whose name is made as it runs.
func IsUnknown(repo *git.Repo, trees []string, name string) bool {
	name = bareName(name)
	return !files.Exists(files.From(repo.Workspace(), name)) &&
		!slices.ContainsFunc(trees, func(tree string) bool { return mayName(repo, tree, name) })
}

// mayName gives the benefit of the doubt where git fails.
func mayName(repo *git.Repo, tree, name string) bool {
	paths, err := repo.ChangedPaths("", tree)
	hasFile := func(name string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return covers(name, strings.TrimPrefix(path, repo.Prefix)) })
	}
	file, _, inFile := strings.Cut(name, "::")
	switch {
	case err != nil, hasFile(name):
		return true
	case testfile.IsSource(file) && !strings.Contains(file, " ") && (!inFile || !hasFile(file)):
		return false
	case strings.ContainsAny(name, "*?"):
		return inFile || !strings.Contains(name, "/")
	}
	if folder, _, nested := strings.Cut(name, "/"); nested && !inFile && hasFile(folder) {
		return false
	}
	words, isTest := wordsToFind(name)
	if len(words) == 0 {
		return true
	}
	const gap, edge = `[^[:alnum:]]*`, `[^[:alnum:]_]`
	found, err := repo.Matching(tree, `(^|`+edge+`)(test`+gap+`)*`+strings.Join(words, gap)+`($|`+edge+`)`)
	return err != nil || slices.ContainsFunc(found, func(file string) bool { return !isTest || testfile.SideOf(file) != testfile.Product })
}

var (
	nameWord = lazy.Compile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\pL+|\pN+`)
	// A test's name may have a file, module or class before it, and a case after it.
	aroundName = lazy.Compile(`^(.*::)?(\w+\.)*|/.*`)
)

// wordsToFind returns the part of a name that is likely to be written in one place,
// and whether it is spelled as a test's. Any other may be that of an example in the code.
func wordsToFind(name string) (words []string, isTest bool) {
	name, _, _ = strings.Cut(name, "[")
	if parts := strings.Fields(name); len(parts) > 2 { // the first may name the blocks around it
		name = strings.Join(parts[len(parts)-2:], " ")
	}
	words = nameWord().FindAllString(aroundName().ReplaceAllString(name, ""), -1)
	if isTest = len(words) > 1 && strings.EqualFold(words[0], "test"); isTest {
		words = words[1:]
	}
	return words, isTest
}
