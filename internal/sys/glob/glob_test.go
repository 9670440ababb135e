package glob

import "testing"

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		dir, pattern, name string
		want               bool
	}{
		{"", "*.md", "a.md", true},
		{"", "*.md", "docs/a.md", false},
		{"", "**/*.{md,txt}", "docs/é.txt", true},
		{"", "./docs/", "docs/a/b", true},
		{"", "docs", "docs2/a", false},
		{"", ".", "a/b", true},
		{"", "app/[id]/page.tsx", "app/[id]/page.tsx", true},
		{"a[1]/", "**", "a[1]/x", true},
		{"a[1]/", "**", "a1/x", false},
		{"app/", "../go.mod", "go.mod", true},
	} {
		set, err := New(c.dir, []string{c.pattern})
		if got := set.Match(c.name); err != nil || got != c.want {
			t.Errorf("%q in %q on %q: got %v, %v", c.pattern, c.dir, c.name, got, err)
		}
	}
}

func TestNames(t *testing.T) {
	for pattern, want := range map[string]bool{"build": true, "b*/x.sh": true, "build/**": true, "**/x.sh": false, "src/**": false} {
		if got := (Set{pattern}).Names("build"); got != want {
			t.Errorf("%q: got %v", pattern, got)
		}
	}
}

func TestTheLastPatternThatMatchesDecides(t *testing.T) {
	set, err := New("app", []string{"**", "!docs", "docs/mine.md", "!" + Quote("!odd")})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"app/main.go": true, "app/.env": true, "app/docs/a.md": false, "app/docs/mine.md": true, "app/!odd": false, "other": false,
	} {
		if got := set.Match(name); got != want {
			t.Errorf("Match(%q) = %v", name, got)
		}
	}
}
