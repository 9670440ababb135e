package tend

import (
	"bytes"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
)

// FuzzVisible holds that no word is lost that a reader of the page was shown.
func FuzzVisible(f *testing.F) {
	f.Add("a <!-- b --> word `<!-- word -->`\n\n> <!-- c\n> word -->\n\n<p>\n<!-- d\n\nword")
	f.Fuzz(func(t *testing.T, markdown string) {
		var page bytes.Buffer
		if err := goldmark.Convert([]byte(markdown), &page); err != nil {
			t.Fatal(err)
		}
		got := visible(markdown)
		// A reference link repeats its address.
		if strings.Count(got, "word") < strings.Count(page.String(), "word") && !strings.Contains(markdown, "]:") && !strings.Contains(page.String(), "href") || len(got) > len(markdown) {
			t.Fatalf("%q is left of %q", got, &page)
		}
	})
}
