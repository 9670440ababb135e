package hooks

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/text/plain"
)

func TestOutputReadsAlikeFromAnySystem(t *testing.T) {
	const clean = "{\"metadata\":\n{\"by\": \"Zoë\"}}\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	wide := testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows))
	for _, printed := range []string{clean, windows, "\ufeff" + windows, wide} {
		output := &plain.Ends{Head: 100}
		testkit.Must(output.Write([]byte(printed)))
		if got, err := metadataIn(output); string(got) != `{"by": "Zoë"}` {
			t.Errorf("%q has the metadata %s: %v", printed, got, err)
		}
		if got := paragraph(output); got != "\n"+strings.TrimSpace(clean) {
			t.Errorf("%q is quoted as %q", printed, got)
		}
	}
}
