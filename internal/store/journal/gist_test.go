package journal

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ralph/ralph/eventloop"
)

func TestGistOverlooksOnlyNoise(t *testing.T) {
	tail := func(timing string) string {
		var all strings.Builder
		for i := range 900 {
			fmt.Fprintf(&all, "--- FAIL: TestCase%d (%s)\n", i, timing)
		}
		return all.String()[all.Len()-16<<10:]
	}
	for _, c := range []struct {
		one, other any
		same       bool
	}{
		{"--- FAIL: TestAdd (0.00s)\nFAIL\tsum\t0.003s\nok  \tio\t0.1s", "--- FAIL: TestAdd (1.25s)\nFAIL\tsum\t12.9s\nok  \tio\t(cached)", true},
		{"====== 1 failed in 9.03s ======", "===== 1 failed in 61.03s (1m 1s) =====", true},
		{"# duration_ms 41.2\nTime: 1.2 s\nStart at 13:04:55\n✕ adds (3 ms)", "# duration_ms 108\nTime: 11 s\nStart at 13:05:01\n✕ adds", true},
		{"Finished in 0.01 seconds\nRandomized with seed 4411\nTime: 00:00.012", "Finished in 2 seconds\nRandomized with seed 9\nTime: 00:01.900", true},
		{"open /tmp/TestRead123/001/a: no such file", "open /tmp/TestRead98765/001/a: no such file", true},
		{"at /private/var/folders/x1/T/tmpab_c", "at /private/var/folders/x1/T/tmp9zq", true},
		{"2030-01-01T10:00:00Z <Cart at 0x7f3a2c0011d0>", "2030-01-02T11:30:09Z <Cart at 0x7f99aa001200>", true},
		{"kept on refs/ralph/r/undone-3", "kept on refs/ralph/r/undone-12", true},
		{"FAIL a\nFAIL b", "FAIL b\nFAIL a", true},
		{tail("0.01s"), tail("10.01s"), true},
		{map[string]any{"output": "FAIL\t0.1s", "duration_ms": 3, "tree": strings.Repeat("a1", 20)}, map[string]any{"output": "FAIL\t2s", "duration_ms": 9, "tree": strings.Repeat("b2", 20)}, true},

		{"3 failed, 9 passed", "2 failed, 10 passed", false},
		{"12 shards are left", "11 shards are left", false},
		{"got 3, want 4", "got 5, want 4", false},
		{"/tmp/work/sum.go:12: undefined", "/tmp/work/sum.go:30: undefined", false},
		{"FAIL TestAdd", "FAIL TestSub", false},
		{map[string]any{"left": 3}, map[string]any{"left": 2}, false},
	} {
		gist := func(said any) string { return Gist(eventloop.Finished{Exit: 1, Output: eventloop.PayloadOf(said)}) }
		if same := gist(c.one) == gist(c.other); same != c.same {
			t.Errorf("the same gist is %v for\n%.200v\n%.200v", same, c.one, c.other)
		}
	}
}
