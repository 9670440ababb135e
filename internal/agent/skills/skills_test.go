package skills

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/ralph/ralph/hats"
)

func TestPromptFitsTheHatAndBackend(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{
		"s/db.md":          {Data: []byte("\ufeff---\r\ndescription: |\r\n  Schema\r\n  changes\r\nhats: [builder]\r\n---\r\nLong.")},
		"s/style/SKILL.md": {Data: []byte("---\nbackends: codex\n---\nBe brief.")},
	}); err != nil {
		t.Fatal(err)
	}
	set, warnings := Load(root, hats.Skills{
		Enabled: true, Dirs: []string{"s"},
		Overrides: map[string]hats.SkillOverride{"style": {Enabled: true, AutoInject: true}},
	})
	for who, want := range map[[2]string]string{
		{"builder", "claude"}:  "Read a skill that fits your work with `ralph tools skill load NAME`:\n- db: Schema changes\n",
		{"reviewer", "codex"}:  "<style-skill>\nBe brief.\n</style-skill>\n",
		{"reviewer", "claude"}: "",
	} {
		if got := set.Prompt(who[0], who[1]); got != want || warnings != nil {
			t.Errorf("%v: got %q, %v; want %q", who, got, warnings, want)
		}
	}
}
