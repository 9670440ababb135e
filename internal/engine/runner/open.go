package runner

import (
	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/view/history"
)

// open begins a session. Before a resume, it closes the last one if a KILL left
// it open, and takes in what people sent meanwhile.
func (r *Runner) open(opening journal.Record) error {
	if r.Player.Loop != nil {
		if err := r.CloseKilled(); err != nil {
			return err
		}
		if r.Player.Loop.Status().Ending.Reason.Final() && opening.Resumed.Reopen == "" {
			return nil
		}
		if err := r.takeRequests(); err != nil {
			return err
		}
	}
	return r.feed(opening)
}

// CloseKilled journals what Ctrl-C would have, if the last session has no
// ending. The records bear the time at which that session was last seen, so
// the time since is not runtime. It starts no job.
func (r *Runner) CloseKilled() error {
	status, lastSeen := r.Player.Loop.Status(), r.Player.At
	if status.Ending != nil {
		return nil
	}
	stop := &eventloop.Stop{Ending: *history.Killed(), Now: true}
	if _, err := r.step(journal.Record{At: lastSeen, Input: journal.Input{Stop: stop}}); err != nil {
		return err
	}
	for _, job := range status.Running {
		record, err := r.Host.Recover(r.Player.Running(job.ID))
		if err != nil {
			return err
		}
		if record.At.Before(r.Player.At) {
			record.At = r.Player.At
		}
		record.Finished.Job, record.Finished.Interrupted = job.ID, true
		if _, err := r.step(record); err != nil {
			return err
		}
	}
	return nil
}

// Note journals what was seen outside any session, as of the last record.
func (r *Runner) Note(record journal.Record) error {
	record.At = r.Player.At
	_, err := r.step(record)
	return err
}
