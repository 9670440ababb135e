package git

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestOpenIgnoresInheritedVariables(t *testing.T) {
	r, other, outside := newRepo(t, layouts["subdirectory"]), newRepo(t, ``), t.TempDir()
	t.Setenv("GIT_DIR", other.GitDir)
	t.Setenv("GIT_INDEX_FILE", other.indexFile())
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(outside))
	again := must(Open(r.Workspace()))(t)
	equal(t, []string{again.GitDir, again.Prefix}, []string{r.GitDir, "sub [é]/"})
	equal(t, must(again.Uncommitted())(t), nil)
	if _, err := Open(outside); !errors.Is(err, ErrNotRepository) {
		t.Fatalf("outside a repository: %v", err)
	}
}

func TestUncommitted(t *testing.T) {
	r := newRepo(t, layouts["nested"]+`; git mv old new; mkdir d; touch 'd/é f'; echo x >lib/f`)
	equal(t, must(r.Uncommitted())(t), []string{"d/é f", "empty", "lib", "new", "old"})
}

func TestExcludeAddsEachPatternOnce(t *testing.T) {
	r := newRepo(t, `mkdir -p .git/info; printf 'a\r\nb' >.git/info/exclude`)
	check(t, r.Exclude("a", "c"))
	check(t, r.Exclude("b", "c"))
	equal(t, string(must(os.ReadFile(r.excludeFile()))(t)), "a\r\nb\nc\n")
}

func TestDeleteRefsTakesOneFolderOfPrivateRefs(t *testing.T) {
	r := newRepo(t, layouts["plain"])
	head := must(r.Head())(t)
	for _, name := range []string{"1/" + RefName("a b..c.lock"), "1/" + RefName("~"), "10/é"} {
		check(t, r.setRef(privateRefs+name, head))
	}
	check(t, r.DeleteRefs(privateRefs+"1"))
	if r.DeleteRefs("refs/heads") == nil {
		t.Error("deleting branches was allowed")
	}
	equal(t, must(r.Refs("refs"))(t), []Ref{{"refs/heads/main", head}, {privateRefs + "10/é", head}})
}
