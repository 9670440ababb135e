package move_test

import (
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// repack edits the parcel of ~/run.bundle in an index, and writes ~/bad.bundle.
const repack = `
-- ../bin/repack --
#!/bin/sh -e
cd "$HOME/my café"
set -- "$1" $(git bundle list-heads ../run.bundle)
parcel=$2 ref=$3
export GIT_INDEX_FILE="$HOME/index"
put() { git update-index --add --cacheinfo "${2:-100644},$(git hash-object -w --stdin),$1"; }
edit() { git cat-file blob "$parcel:$1" | sed "$2" | put "$1"; }
git read-tree "$parcel"
eval "$1"
git update-ref "$ref" "$(git commit-tree -p "$parcel" -m bad "$(git write-tree)")"
git bundle create -q ../bad.bundle "$ref" ^origin/main
`

func TestABadFileIsRefused(t *testing.T) {
	a := newProject(t, repack)
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Sh(export)
	b := cloneOf(a, "b")
	for _, c := range []struct{ make, words string }{
		{"true", "there is no such file"},
		{"mkdir ~/bad.bundle", "not a file that `ralph export` wrote"},
		{"echo hello >~/bad.bundle", "not a file that `ralph export` wrote"},
		{"git bundle create -q ~/bad.bundle main", "holds no run"},
		{"head -c 30 ~/run.bundle >~/bad.bundle", "damaged or cut short"},
		{"head -c 900 ~/run.bundle >~/bad.bundle", "damaged or cut short"},
		{"head -c $(($(wc -c <~/run.bundle) - 5)) ~/run.bundle >~/bad.bundle", "damaged or cut short"},
		{"cp ~/run.bundle ~/bad.bundle; printf oops | dd of=$HOME/bad.bundle bs=1 seek=800 conv=notrunc", "damaged or cut short"},
		{"cp ~/run.bundle ~/bad.bundle; dd if=/dev/null of=$HOME/bad.bundle bs=1 seek=300000000", "larger than the limit of 256 MiB"},
		{`{ LC_ALL=C sed '/^$/q' ~/run.bundle; printf 'PACK\0\0\0\2\0\0\0\1\260\200\200\200\200\1'; } >~/bad.bundle`, "more than the limit of 2 GiB"},
		{`repack 'big=$(head -c 4194304 /dev/zero | git hash-object -w --stdin); seq 600 | sed "s|^|100644 $big	run/jobs/|" | git update-index --index-info'`, "more than the limit of 2 GiB"},
		{`repack "edit manifest.json 's/\"format\": 1/\"format\": 2/'"`, "it has format 2, and this ralph reads up to 1; upgrade ralph"},
		{`repack "edit manifest.json 's/{/[/'"`, "its manifest cannot be read; export the run again"},
		{`repack "edit manifest.json 's|\"run\": \"|&../|'"`, "is not the id of a run"},
		{`repack "edit manifest.json 's|\"run\":|\"prefix\": \"../\", &|'"`, "leads outside"},
		{`repack "edit manifest.json 's|\"snapshots\":|\"../../heads/main\":|'"`, "cannot be the name of a ref"},
		{`repack "edit manifest.json 's|\"main\"|\"--force\"|'"`, "cannot be the name of a ref"},
		{`repack "echo x | put run/bin/git"`, "leads outside"},
		{`repack "echo .. | put run/jobs/up 120000"`, "is not a plain file"},
		{`repack "edit journal/00000000.jsonl s/Build/Break/"`, "its journal does not replay"},
		{`repack 'rules=$(printf "040000 tree %s\t..\n" $(git write-tree) | git mktree); parcel=$(git commit-tree -p $parcel -m up $rules)'`, "it is damaged"},
	} {
		b.Sh("rm -rf ~/bad.bundle; " + c.make)
		refuses(b, "ralph import ~/bad.bundle", "cannot import", c.words)
	}
	b.Sh("repack true; ralph import ~/bad.bundle")
}

func TestARunOfAnotherProjectIsRefused(t *testing.T) {
	a := newProject(t, "")
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Sh(export + `; git remote remove origin; ralph export -o ~/whole.bundle
		git init -q ../other; git -C ../other commit -q --allow-empty -m Other; git init -q ../empty; mkdir ../gitless`)
	other := *a
	other.Dir = a.Home + "/other"
	refuses(&other, imports, "which this clone lacks, so it may be of another project", "git fetch")
	refuses(&other, "ralph import ~/whole.bundle", "a run of another project")
	a.Contains(a.Exits(1, "cd ../gitless; "+imports), "not a git repository")
	equal(a, "cd ../empty; ralph import ~/whole.bundle >/dev/null; ls", "README.md\nralph.yml\nwork.txt")
}

func TestImportOverwritesNothing(t *testing.T) {
	testkit.Costly(t)
	a := newProject(t, "-- ../turn.sh --\nmkdir -p src ignored; echo a >src/a; echo plan >ignored/plan.md; echo more >>README.md; git commit -qam More")
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Sh(export)
	for name, c := range map[string]struct{ setup, words, cure string }{
		"untracked": {"echo mine >work.txt", "overwrite your uncommitted work.txt", "echo 'turn 1' >work.txt"},
		"dirty":     {"echo mine >README.md", "overwrite your uncommitted README.md", "git checkout -q README.md; echo '#' >>ralph.yml"},
		"staged":    {"echo mine >README.md; git add .; git show HEAD:README.md >README.md", "README.md", "git reset -q"},
		"hidden":    {"git update-index --assume-unchanged README.md; echo mine >README.md", "README.md", "git show HEAD:README.md >README.md"},
		"ignored":   {"mkdir ignored; echo mine >ignored/plan.md", "ignored/plan.md", "mv ignored/plan.md ignored/mine.md"},
		"folder":    {"mkdir work.txt; echo mine >work.txt/a", "work.txt/a", "rm work.txt/a"},
		"link":      {"ln -s .. src", "uncommitted src", "rm src"},
		"branch":    {"git commit -q --allow-empty -m Mine", "gone another way here; set it aside with `git branch -m main main-before`", "git branch -m main main-before"},
		"worktree":  {"git switch -qc side; git worktree add -q ../elsewhere main", "main is checked out in", "git worktree remove ../elsewhere"},
	} {
		b := cloneOf(a, name)
		b.Sh(c.setup)
		refuses(b, imports, c.words)
		equal(b, c.cure+"; "+imports+" >/dev/null; git branch --show-current; cat README.md src/a", "main\nA shop.\nmore\na")
	}
}

func TestImportReplacesNoRun(t *testing.T) {
	a := newProject(t, "")
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Sh(export)
	b := cloneOf(a, "b")
	b.Exits(2, "ralph run -p Other --max-iterations 1")
	b.Sh(`rm work.txt; mv .git/ralph/runs/* ../own; mv ../own .git/ralph/runs/$(ls ../my*/.git/ralph/runs)`)
	refuses(b, imports, "another run here has the id")

	c := cloneOf(a, "c")
	c.Sh(imports)
	goOn(c, "2")
	c.Sh(export)
	a.Sh("echo mine >>work.txt")
	refuses(a, imports, "overwrite your uncommitted work.txt")
	goOn(a, "2")
	refuses(a, imports, "has gone further here")
}

func TestExportReplacesOnlyItsOwnFile(t *testing.T) {
	testkit.Costly(t)
	a := newProject(t, "")
	a.Contains(a.Exits(1, export), "there is no run here yet")
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Contains(a.Exits(1, "ralph export"), "-o FILE")
	a.Contains(a.Exits(1, "ralph export -o README.md"), "README.md exists, and is no export of this run")
	a.Contains(a.Exits(1, "ralph export -o nowhere/run"), "cannot write in")
	a.Sh(export + "; " + export + "; git bundle verify ~/run.bundle")
	a.Exits(2, "ralph run -p Other --max-iterations 1")
	a.Contains(a.Exits(1, export), "is no export of this run")
	// The checkout has gone on to other work, so the first run leaves as it last was.
	a.Sh("ralph export $(ls .git/ralph/runs | head -1) -o ~/run.bundle")
	equal(cloneOf(a, "b"), imports+" >/dev/null; cat work.txt .ralph/agent/scratchpad.md", "turn 1\nturn 1")
}

func TestARunOutsideGitCannotMove(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, plain, "true")
	p.Exits(2, "ralph run -p Build --max-iterations 1")
	p.Contains(p.Exits(1, export), "only a run in a git repository can move")
}
