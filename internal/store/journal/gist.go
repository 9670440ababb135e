package journal

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/plain"
)

// Gist works out [eventloop.Finished.Gist]. It is stored, and no part of the
// step, so that what counts as noise can change while old journals replay the same.
func Gist(f eventloop.Finished) string {
	if f.Exit == 0 && f.Failure == "" && len(f.Events) == 0 {
		return ""
	}
	sum := sha256.New()
	fmt.Fprintln(sum, f.Exit)
	writeGist(sum, f.Failure)
	if f.Failure == "" {
		writeGist(sum, f.Output.Value())
		for _, e := range f.Events {
			writeGist(sum, []any{e.Topic, e.Payload.Value()})
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

var timeField = lazy.Compile(`(?i)duration|elapsed|seconds|time(stamp)?$|_ms$|^took$`)

func writeGist(w io.Writer, value any) {
	switch v := value.(type) {
	case string:
		fmt.Fprintf(w, "%q", plain.Steady(v))
	case []any:
		for _, element := range v {
			writeGist(w, element)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !timeField().MatchString(key) {
				writeGist(w, []any{key, v[key]})
			}
		}
	default:
		fmt.Fprintln(w, v)
	}
}
