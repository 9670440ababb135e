package forge

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// An event is a step in an issue's history.
type event struct {
	by string
	at time.Time
	// label was added, or else taken off.
	label string
	added bool
	// oldTitle is set where the title was changed.
	oldTitle string
}

// labelling goes back through a history, which is oldest first, to where an issue
// got a label. The body is left for the caller to take back.
func labelling(issue Issue, label string, history []event) (Labelling, error) {
	for _, e := range slices.Backward(history) {
		if e.oldTitle != "" {
			issue.Title = e.oldTitle
		}
		if strings.EqualFold(e.label, label) {
			if e.added {
				return Labelling{Issue: issue, By: e.by, At: e.at}, nil
			}
			break
		}
	}
	return Labelling{}, fmt.Errorf("the label %s: %w", label, ErrNotFound)
}
