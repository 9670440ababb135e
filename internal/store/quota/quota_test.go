package quota

import (
	"testing"
	"time"

	"github.com/ralph/ralph/internal/agent/stream"
)

func TestBelow(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	window := func(used float64, hours time.Duration) stream.Window {
		return stream.Window{Used: used, ResetAt: now.Add(hours * time.Hour)}
	}
	for name, c := range map[string]struct {
		windows []stream.Window
		want    time.Duration
	}{
		"exactly the share is left":   {[]stream.Window{window(0.9, 1)}, 0},
		"less is left":                {[]stream.Window{window(0.91, 1), window(0.2, 50)}, 1},
		"the week is low too":         {[]stream.Window{window(0.91, 1), window(0.95, 50)}, 50},
		"the window has reset since":  {[]stream.Window{window(1, -1)}, 0},
		"the CLI gave only a length":  {[]stream.Window{{Used: 1, Length: 5 * time.Hour}}, 4},
		"the CLI reported no windows": {nil, 0},
	} {
		low, found := Reading{stream.Quota{Windows: c.windows}, now.Add(-time.Hour)}.Below(0.1, now)
		if found != (c.want > 0) || found && low.ResetAt.Sub(now) != c.want*time.Hour {
			t.Errorf("%s: got %v, %v; want a reset in %d hours", name, low, found, c.want)
		}
	}
}
