package ops_test

import (
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
)

func TestCleanKeepsWhatIsWanted(t *testing.T) {
	p := newProject(t)
	p.completed()
	rewound := p.asking()
	testkit.Must(rewound.Rewind(t.Context(), 0, func(*ops.RewindProposal) error { return nil }))
	p.asking()
	p.completed()
	clean := func(how ops.Cleaning, left int, want ...ops.KeepReason) {
		t.Helper()
		var kept []ops.KeepReason
		for _, run := range testkit.Must(p.Clean(t.Context(), how)) {
			kept = append(kept, run.Kept)
		}
		equal(t, kept, want)
		equal(t, len(states(p, true)), left)
	}
	clean(ops.Cleaning{DryRun: true}, 4, ops.KeptLatest, ops.KeptResumable, ops.KeptUnique, "")
	clean(ops.Cleaning{}, 3, ops.KeptLatest, ops.KeptResumable, ops.KeptUnique, "")
	clean(ops.Cleaning{All: true}, 1, "", "", ops.KeptUnique)
	p.live(ops.Request{Prompt: "HOLD"})
	clean(ops.Cleaning{All: true, Force: true}, 1, ops.KeptLive, "")
}
