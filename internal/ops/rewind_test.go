package ops_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
)

func TestRewindAsksFirst(t *testing.T) {
	p := newProject(t)
	run := p.asking()
	work := run.ID + ".work"
	if patch := testkit.Must(run.Diff()); !strings.Contains(patch, "+turn 1") || strings.Contains(patch, "notes.txt") {
		t.Errorf("the run's patch is\n%s", patch)
	}
	_, err := run.Rewind(t.Context(), 0, func(proposal *ops.RewindProposal) error {
		equal(t, proposal.Paths, []string{work})
		return errDeclined
	})
	equal(t, errors.Is(err, errDeclined), true)
	p.sh("test -e " + work)

	rewound := testkit.Must(run.Rewind(t.Context(), 0, func(*ops.RewindProposal) error { return nil }))
	p.sh("test ! -e " + work + "; test -e notes.txt; git cat-file -e " + rewound.Ref + ":" + work)
	equal(t, rewound.Next, "ralph run --continue")
	equal(t, status(run).Iterations, 0)
}
