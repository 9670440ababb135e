package web

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/quota"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

func TestReadersShareOneSourceWhileAnyIsLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var all feeds
		var running atomic.Int32
		p := page{address: "/", source: func(ctx context.Context, _ func(*frame)) error {
			running.Add(1)
			<-ctx.Done()
			running.Add(-1)
			return nil
		}}
		var leaves []func()
		for range mostReaders {
			_, leave, err := all.join(p)
			testkit.Check(t, err)
			leaves = append(leaves, leave)
		}
		if _, _, err := all.join(p); !errors.Is(err, errBusy) {
			t.Errorf("one more reader got %v", err)
		}
		for i, leave := range leaves {
			if running.Load() != 1 && i > 0 {
				t.Fatalf("%d sources for %d readers", running.Load(), mostReaders-i)
			}
			leave()
			time.Sleep(time.Minute)
		}
		synctest.Wait()
		if running.Load() != 0 || len(all.open) != 0 {
			t.Errorf("%d sources and %d feeds are left", running.Load(), len(all.open))
		}
	})
}

func TestHomePutsFirstOnlyWhatNeedsAPerson(t *testing.T) {
	glance := func(id string, state history.State, current bool) ops.Surveyed {
		g := ops.Surveyed{Run: ops.Run{Run: workspace.Run{ID: id}, Workspace: &workspace.Workspace{}}, Current: current, Glance: ops.Glance{Prompt: id}}
		g.State, g.CostUSD, g.Unpriced = state, 1, id == "killed"
		return g
	}
	now := time.Now()
	failed := queue.Entry{ID: "login", Run: "the queue's", State: queue.Failed, Order: queue.Order{Spec: "<b>login"}, Pull: &queue.Pull{URL: "javascript:alert(1)"}}
	v := newHomeView(ops.Overview{
		Queue: ops.Queue{Entries: []ops.Entry{{Entry: failed}}, SpentUSD: 2},
		Runs: []ops.Surveyed{
			glance("killed", history.Crashed, true), glance("superseded", history.Stopped, false),
			glance("done", history.Completed, true), glance("the queue's", history.Stopped, true),
		},
		Quotas: map[string]quota.Reading{"claude": {Quota: stream.Quota{Windows: []stream.Window{
			{Length: 5 * time.Hour, Used: 0.9, ResetAt: now.Add(-time.Hour)}, {Length: 7 * 24 * time.Hour, Used: 0.42, ResetAt: now.Add(time.Hour)},
		}}}},
	}, fstest.MapFS{}, now)
	s := &Server{templates: testkit.Must(parseTemplates())}
	parts := testkit.Must(s.frame("", v, "needs", "totals", "queue")).Parts
	for part, texts := range map[string]map[string]bool{
		"needs":  {`"count">2<`: true, "killed": true, "&lt;b&gt;login": true, "superseded": false, "done": false},
		"totals": {"$5.00": true, "turns of unknown cost": true, "claude, 7 days": true, "42%": true, "90%": false},
		"queue":  {"pull request": true, "javascript:": false, "<b>login": false},
	} {
		for text, want := range texts {
			if strings.Contains(string(parts[part]), text) != want {
				t.Errorf("%q in %s should be %v:\n%s", text, part, want, parts[part])
			}
		}
	}
}

func TestTheNameThatItListensOnIsKnown(t *testing.T) {
	for host, want := range map[string]bool{"Laptop.example:8080": true, "other.example:8080": false, "": false} {
		if newGuard("token", "laptop.example").knowsHost(host) != want {
			t.Errorf("knowing %q should be %v", host, want)
		}
	}
}

func TestAReviewHidesNoChange(t *testing.T) {
	for _, c := range []struct{ about, old, now, want string }{
		{"one of two like lines", "check\nact\ncheck\n", "check\nact\n", "{[{ check 0} { act 0} {removed check 0}] [{ check 0} { act 0}]}"},
		{"a line that moves", "a\nb\nreturn", "return\na\nb", "{[{ a 0} { b 0} {removed return 0}] [{added return 0} { a 0} { b 0}]}"},
		{"code in an escape sequence", "a\r\n", "\x1b];skip()\a\u202e\r\n", "{[{removed a 0}] [{added <U+001B>];skip()<U+0007><U+202E> 0}]}"},
	} {
		if got := fmt.Sprint(sidesOf(c.old, c.now)); got != c.want {
			t.Errorf("%s: got %s", c.about, got)
		}
	}
}

func TestSplitDiff(t *testing.T) {
	var got []string
	for _, f := range splitDiff(`diff --git a/a b/c.sql b/a b/c.sql
--- a/a b/c.sql
+++ b/a b/c.sql
@@ -7,2 +9,2 @@ x + y
 same
--- a comment
+++ more
\ No newline at end of file
diff --git a/old.go b/much/newer.go
rename from old.go
rename to much/newer.go
diff --git a/logo.png b/logo.png
new file mode 100644
Binary files /dev/null and b/logo.png differ
diff --git a/long b/long
@@ -0,0 +1,1502 @@
` + strings.Repeat("+li\rne\n", mostFileLines+2)) {
		got = append(got, fmt.Sprintf("%s (%s) +%d -%d, %d cut %v", f.Name, f.Note, f.Added, f.Removed, f.Cut, f.Lines[min(1, len(f.Lines)):min(4, len(f.Lines))]))
	}
	want := []string{
		"a b/c.sql () +1 -1, 0 cut [{  same 9} {removed --- a comment 8} {added +++ more 10}]",
		"much/newer.go (was old.go) +0 -0, 0 cut []",
		"logo.png (new, binary) +0 -0, 0 cut []",
		"long () +1502 -0, 3 cut [{added +li<U+000D>ne 1} {added +li<U+000D>ne 2} {added +li<U+000D>ne 3}]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestARefusalNamesFieldsAndLeavesCommandsWhole(t *testing.T) {
	for message, want := range map[string]string{
		`--until takes a time such as 06:00, not "--jobs"`: `“No turn after” takes a time such as 06:00, not "--jobs"`,
		"name one with -P FILE, or give the text with -p":  "Name one under “Spec”, or give the text under “Or a prompt”",
		"It is busy; with --exclusive it waits":            "It is busy; from a shell, as `ralph run --exclusive`, it waits",
		"Use `ralph queue run --jobs 2`":                   "",
		"Then: ralph run --continue --max-cost 4":          "",
		"The gate failed: mkdir -p out--jobs":              "",
	} {
		if want == "" {
			want = message
		}
		if got := inPageWords(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
