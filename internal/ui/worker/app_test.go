package worker

import (
	"context"
	"fmt"
	"strings"
	"testing"
)

func TestFlags(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"--temporal h:1 --allow-remote a,b --allow-remote c -j 2": "{h:1 [a,b c] 2}",
		"--temporal h:1 --allow-remote a b":                       "{h:1 [a b] 1}",
		"--allow-remote a b link --temporal h:1 -j 2":             "{h:1 [a b link] 2}",
		"--temporal h:1 --allow-remote a -j 2 b":                  `"b" is no flag`,
		"--allow-remote a --temporal h:1 b":                       `"b" is no flag`,
		"--temporal h:1 --allow-remote a --jobs 0":                "from 1 up",
		"--temporal h:1":   "at least one remote",
		"--allow-remote a": "name the server",
		"--remote a":       "see `ralph-worker --help`",
	} {
		do := Actions{Work: func(_, _ context.Context, f Flags) error { return fmt.Errorf("%v", f) }}
		if err := Run("1", do, strings.Fields("ralph-worker "+line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", line, err, want)
		}
	}
}
