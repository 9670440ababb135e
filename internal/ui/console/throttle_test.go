package console

import (
	"strings"
	"testing"
	"time"
)

func TestAFloodOfRemarksIsCutAndSaidToBe(t *testing.T) {
	var out strings.Builder
	c, now, shown := &Console{Out: &out}, time.Unix(100, 0), 0
	for range 3 * mostRemarks {
		if c.keepsUp(1, now) {
			shown++
		}
	}
	if shown != mostRemarks || strings.Count(out.String(), "--verbose") != 1 {
		t.Errorf("showed %d, and said %q", shown, &out)
	}
	if !c.keepsUp(1, now.Add(time.Second)) {
		t.Error("the next second's remarks are left out too")
	}
}
