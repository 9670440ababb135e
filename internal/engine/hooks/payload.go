package hooks

import (
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
)

// A payload is what a hook reads on its standard input.
type payload struct {
	SchemaVersion int           `json:"schema_version"`
	Phase         string        `json:"phase"`
	Event         string        `json:"event"`
	PhaseEvent    string        `json:"phase_event"`
	Timestamp     time.Time     `json:"timestamp"`
	Loop          loop          `json:"loop"`
	Iteration     iteration     `json:"iteration"`
	Context       circumstances `json:"context"`
	Metadata      struct {
		Accumulated struct {
			ByHook map[string]json.RawMessage `json:"hook_metadata,omitempty"`
		} `json:"accumulated"`
	} `json:"metadata"`
}

type loop struct {
	ID        string `json:"id"`
	IsPrimary bool   `json:"is_primary"`
	Workspace string `json:"workspace"`
	RepoRoot  string `json:"repo_root"`
	PID       int    `json:"pid"`
}

type iteration struct {
	Current int `json:"current"`
	Max     int `json:"max"`
}

// circumstances are the payload's details. Those that do not apply are null.
type circumstances struct {
	ActiveHat   *string   `json:"active_hat"`
	SelectedHat *string   `json:"selected_hat"`
	Item        *string   `json:"selected_task"`
	Reason      *string   `json:"termination_reason"`
	Question    *question `json:"human_interact"`
	Wait        *wait     `json:"provider_wait"`
}

type question struct {
	Text     string   `json:"question"`
	Choices  []string `json:"choices"`
	Response string   `json:"response,omitempty"`
}

type wait struct {
	Backend string    `json:"backend"`
	Class   string    `json:"class"`
	Message string    `json:"message"`
	WakeAt  time.Time `json:"wake_at"`
}

func at(hat string, place eventloop.Place) circumstances {
	return circumstances{ActiveHat: optional(hat), SelectedHat: optional(hat), Item: optional(place.Item)}
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (c call) payload() ([]byte, error) {
	root := c.workspace.Root
	p := payload{
		SchemaVersion: 1, PhaseEvent: c.phase, Timestamp: time.Now().UTC(), Iteration: c.moment.iteration, Context: c.moment.context,
		Loop: loop{ID: c.run.ID, IsPrimary: c.workspace.Parallel == nil, Workspace: root, RepoRoot: root, PID: os.Getpid()},
	}
	p.Phase, p.Event, _ = strings.Cut(c.phase, ".")
	p.Metadata.Accumulated.ByHook = c.metadata
	if repo := c.workspace.Repo; repo != nil {
		p.Loop.RepoRoot = repo.Top
	}
	raw, err := json.Marshal(p)
	return append(raw, '\n'), err
}
