package temporal

import (
	"testing"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/fleet"
	stored "github.com/ralph/ralph/internal/store/queue"
)

func TestAWorkerThatFailsEveryEntryHoldsBack(t *testing.T) {
	t.Parallel()
	noProgram, noLogin := fleet.Result{State: stored.Failed}, fleet.Result{State: stored.Failed, Ending: eventloop.BackendDown}
	badWork := fleet.Result{State: stored.Failed, Ending: eventloop.MaxCost}
	var h health
	now := dusk
	for i, c := range []struct {
		result  fleet.Result
		minutes time.Duration
	}{{badWork, 0}, {badWork, 0}, {noLogin, 0}, {noProgram, 1}, {noLogin, 4}, {noLogin, 16}, {noLogin, 60}, {fleet.Result{State: stored.Done}, 0}, {noLogin, 0}} {
		pause := h.note(c.result, now)
		if pause != c.minutes*time.Minute || h.fit(now) != (pause == 0) || pause > 0 && h.note(c.result, now) != 0 {
			t.Errorf("result %d gave a pause of %v, want %d minutes, and only once", i, pause, c.minutes)
		}
		if now = now.Add(pause); !h.fit(now) {
			t.Errorf("the pause after result %d does not end", i)
		}
	}
}
