package mcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/ralph/ralph/internal/text/jsonline"
	"github.com/ralph/ralph/internal/text/plain"
)

func decoded(value any) (object map[string]any) {
	if err := json.Unmarshal(must(jsonline.Marshal(value)), &object); err != nil {
		panic(err)
	}
	return object
}

func TestPagesAreShortAndJoinToTheWhole(t *testing.T) {
	text := func(most int) *rapid.Generator[string] {
		return rapid.Custom(func(t *rapid.T) string {
			return strings.Repeat(rapid.SampledFrom([]string{"a", "é", "😀<", "\x01", "\"\n"}).Draw(t, "letters"), rapid.IntRange(0, most).Draw(t, "times"))
		})
	}
	value := rapid.OneOf(text(pageSize).AsAny(), rapid.SliceOfN(text(2000), 0, 12).AsAny(), rapid.Int32().AsAny())
	rapid.Check(t, func(t *rapid.T) {
		whole := rapid.MapOfN(rapid.StringMatching(`[a-f]{1,20}`), value, 0, 5).Draw(t, "reply")
		joined := map[string]any{}
		for _, p := range must(paginate(whole)) {
			if size := len(must(jsonline.Marshal(p))); size > pageSize {
				t.Fatalf("a page has %d bytes", size)
			}
			for name, part := range decoded(p) {
				switch before := joined[name].(type) {
				case string:
					joined[name] = before + part.(string)
				case []any:
					joined[name] = append(before, part.([]any)...)
				default:
					joined[name] = part
				}
			}
		}
		if diff := cmp.Diff(decoded(whole), joined); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestTheSummaryComesFirst(t *testing.T) {
	pages := must(paginate(map[string]any{"a": strings.Repeat("x", 3*pageSize), "state": "completed"}))
	if len(pages) != 4 || decoded(pages[0])["state"] != "completed" {
		t.Errorf("%d pages, and the first has the state %v", len(pages), pages[0]["state"])
	}
}

func TestWhatNoPageWouldHoldIsAbridged(t *testing.T) {
	wide := map[string]int{}
	for i := range pageSize {
		wide[fmt.Sprint(i)] = i
	}
	for name, payload := range map[string]any{"text": strings.Repeat("é", pageSize), "list": make([]int, pageSize), "object": wide} {
		event := map[string]any{"topic": "built", "payload": payload}
		pages := must(paginate(map[string]any{"events": []any{event}}))
		last := must(jsonline.Marshal(pages[len(pages)-1]))
		if len(last) > pageSize+len(`,"abridged":true`) || !strings.Contains(string(last), `"topic":"built"`) || !strings.Contains(string(last), `"abridged":true`) {
			t.Errorf("%s: %d bytes: %.200s", name, len(last), last)
		}
	}
}

func TestAFloodKeepsItsBeginningAndItsEnd(t *testing.T) {
	text := plain.Ends{Head: maxLogs / 2, Tail: maxLogs / 2}
	fmt.Fprint(&text, "first", strings.Repeat("x", maxLogs-len("first")))
	if strings.Contains(withGap(&text), "left out") {
		t.Error("what fits is clipped")
	}
	fmt.Fprint(&text, "last")
	if got := strings.ReplaceAll(withGap(&text), "x", ""); got != "first\n[4 bytes are left out here; `ralph logs` has them]\nlast" {
		t.Error(got)
	}
}
