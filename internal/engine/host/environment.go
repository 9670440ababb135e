package host

import "github.com/ralph/ralph/internal/engine/jobenv"

// prepareEnvironment waits for the first job, since a new run has no workflow before.
func (h *Host) prepareEnvironment() (err error) {
	if h.env == nil {
		h.env, err = jobenv.New(h.workspace, h.run, h.workflow())
	}
	return err
}

// RestoreFiles makes afresh what jobs need from a run's folder that was deleted.
func (h *Host) RestoreFiles() error {
	clear(h.contracts)
	_, _, err := jobenv.LinkSelf(h.run)
	return err
}
