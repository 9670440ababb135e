package redgreen

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/tools/testfile"
)

func TestOnlyTheRunnersPartOfAManifestIsGuarded(t *testing.T) {
	for _, c := range []struct{ file, text string }{
		{"package.json", `{"dependencies": {"a": "FREE"}, "scripts": {"test": "HELD"}}`},
		{"package.json", `{"version": "FREE", "jest": {"testMatch": ["HELD"]}}`},
		{"pyproject.toml", "[tool.pytest.ini_options]\n\naddopts = 'HELD'\n[project]\nname = 'FREE'"},
		{"Makefile", "test:\n\tHELD\nbuild:\n\tFREE\n"},
		{"src/a.rs", "#[cfg(test)]\nmod t {\n const S: &str = \"}\"; // }\n fn HELD() {}\n}\nfn FREE() {}\n"},
	} {
		if got := testfile.Guarded(c.file, c.text); strings.Contains(got, "FREE") || !strings.Contains(got, "HELD") {
			t.Errorf("%s: guarded %q", c.file, got)
		}
	}
}

func TestInsertingLinesIsAGainAndDroppingOneIsNot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.StringMatching(`assert [a-c]{1,2}`)
		old := rapid.SliceOfN(line, 1, 8).Draw(t, "old")
		at := rapid.IntRange(0, len(old)-1).Draw(t, "at")
		text := func(lines []string) string { return strings.Join(lines, "\n") }
		if !onlyGains(text(old), text(slices.Insert(slices.Clone(old), at, line.Draw(t, "new")))) {
			t.Fatal("an insertion was taken for a loss")
		}
		if onlyGains(text(old), text(slices.Delete(slices.Clone(old), at, at+1))) {
			t.Fatal("a loss went unseen")
		}
	})
}

// Rust keeps tests and code in one file, which a proof must part.
func TestInlineRustTests(t *testing.T) {
	testkit.Need(t, "cargo")
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	library := func(result, want string) {
		write("lib.rs", "pub fn n() -> i32 { "+result+" }\n#[cfg(test)]\nmod tests {\n#[test]\nfn counts() { assert_eq!(super::n(), "+want+"); }\n}\n")
	}
	write("Cargo.toml", "[package]\nname = 'n'\nversion = '0.1.0'\n[lib]\npath = 'lib.rs'\ndoctest = false\n")
	if err := exec.Command("git", "init", "-q", dir).Run(); err != nil {
		t.Fatal(err)
	}
	repo, err := git.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	p := Prover{Repo: repo, Run: job.Context{RunDir: t.TempDir()}}
	red := func() (Verdict, error) { return p.Red(t.Context(), []string{"test_counts"}, nil, true) }
	green := func() (Verdict, error) { return p.Green(t.Context(), false) }
	for i, step := range []struct {
		result, want string
		prove        func() (Verdict, error)
		fault        Fault
	}{
		{"0", "7", red, ""},
		{"1", "1", green, TestsChanged},
		{"1", "1", red, ""},
		{"1", "1", green, ""},
	} {
		library(step.result, step.want)
		if got, err := step.prove(); err != nil || got.Fault != step.fault {
			t.Fatalf("step %d: got %+v, %v", i, got, err)
		}
	}
}
