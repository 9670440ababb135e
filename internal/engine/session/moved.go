package session

// settleIn takes this clone's own files for the user's, in a run that has come from another.
func (s *Session) settleIn() error {
	if !s.Run.Unsurveyed() {
		return nil
	}
	if err := s.host.SurveyArrival(s.runner(false).Note); err != nil {
		return err
	}
	return s.Run.MarkSurveyed()
}

// Mend journals what a KILL left unsaid, as a resume would, and starts nothing.
// It leaves that undone if the files on disk are no longer the run's.
func (s *Session) Mend() error {
	if !s.host.Here() || s.Workspace.Superseded(s.Run) {
		return nil
	}
	if err := s.settleIn(); err != nil {
		return err
	}
	return s.runner(false).CloseKilled()
}
