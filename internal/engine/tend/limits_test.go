package tend

import (
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/engine/forge"
)

func TestAnIssueHasALimit(t *testing.T) {
	testkit.StatesLimit(t, "An issue's text", "%d MiB", mostIssueBytes>>20)
	issue := forge.Issue{Open: true, Body: strings.Repeat("a", mostIssueBytes)}
	testkit.Must(SpecOf(issue))
	issue.Body += "a"
	if _, err := SpecOf(issue); err == nil || !strings.Contains(err.Error(), "longer than 1 MiB") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkIssueGrowth(b *testing.B) {
	testkit.Growth(b, 100, func(_ *testing.B, sections int) func() {
		body := strings.Repeat("## Steps\r\n<!-- Say how -->\r\n1. Run `a`, see [this](u) <b>fail</b>\r\n```\r\nlog\r\n```\r\n", sections)
		return func() { testkit.Must(SpecOf(forge.Issue{Open: true, Body: body})) }
	})
}
