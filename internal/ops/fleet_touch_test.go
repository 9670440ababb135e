package ops_test

import (
	"os"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/store/queue"
)

// The state remote is not there, so a warning shows that it was tried.
func TestACommandTellsWorkersThatCameAfterItBegan(t *testing.T) {
	for _, folder := range []string{".", "docs"} {
		p := newProject(t)
		// Only git can tell where the state of a project in a subfolder is.
		p.Dir = p.path(folder)
		testkit.Check(t, os.Mkdir(p.path(".ralph"), 0o755))
		store, warnings := queue.Of(testkit.Must(p.Project())), ""
		part := p.KeepInTouch(t.Context(), func(text string) { warnings += text })
		testkit.Check(t, store.Update(func(q *queue.Queue) error {
			q.Fleet = &queue.Fleet{ID: "q", Remote: p.path("gone.git"), Open: true}
			return nil
		}))
		testkit.Write(t, string(store.Envoy()), "", 0o600)
		if part(); !strings.Contains(warnings, "out of touch") {
			t.Errorf("in %s, the warnings are %q", folder, warnings)
		}
	}
}
