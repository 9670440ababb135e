package config_test

import (
	"testing"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/config"
)

func TestMask(t *testing.T) {
	const same = ""
	for name, c := range map[string]struct{ text, want string }{
		"a token":         {"RObot:\n  enabled: true\n  telegram: {bot_token: \"12:a-B\"}\n", "RObot:\n  enabled: true\n  telegram: {bot_token: \"xx:x-x\"}\n"},
		"a topic":         {"name: é\nnotify: {ntfy: http://a/b}\n", "name: é\nnotify: {ntfy: xxxx://x/x}\n"},
		"a folded one":    {"notify:\n  ntfy: >\n    http://a/b\n", "notify:\n  ntfy: >\n    xxxx://x/x\n"},
		"misspelt keys":   {"robot: {telegram: {token: 12:ab}}", "robot: {telegram: {token: xx:xx}}"},
		"an anchor":       {"x-t: &t 12:ab\nRObot: {telegram: {bot_token: *t}}", "x-t: &t xx:xx\nRObot: {telegram: {bot_token: *t}}"},
		"broken YAML":     {"RObot: {bot_token: 12:abcdefghijabcdefghij", "RObot: {bot_token: xx:xxxxxxxxxxxxxxxxxxxx"},
		"a hook's own":    {"hooks: {command: curl http://ntfy/b}\nnotify: {ntfy: http://ntfy/b}", "hooks: {command: curl http://ntfy/b}\nnotify: {ntfy: xxxx://xxxx/x}"},
		"a hook's alias":  {"notify: {ntfy: &u http://a/b}\nhooks: {url: *u}", same},
		"a robot in text": {"hats: {robot: {instructions: Read http://a/b}}", same},
	} {
		if c.want == same {
			c.want = c.text
		}
		if got := config.Mask(c.text); got != c.want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestAnyPhoneStillLoads(t *testing.T) {
	for _, text := range []string{
		"RObot: [1]", "RObot: {enabled: perhaps, timeout_seconds: -1, telegram: 3}", "version: 1\nRObot: {what: 1, enabled: '${{ x }}'}",
		"robot: true\nRObot: false", "notify: slack", "notify: {ntfy: [a]}",
	} {
		if w, err := hats.Parse("ralph.yml", text+"\nhats: {a: {triggers: [task.start], publishes: [LOOP_COMPLETE], instructions: Go}}"); err != nil || len(w.Warnings) == 0 {
			t.Errorf("%q gives no warning, or %v", text, err)
		}
	}
}
