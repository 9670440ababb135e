package eventloop

// reopen begins a new round of a run that was over, with every hat's budget full.
// The change is guidance, so the round cannot complete before an agent has read it.
func (l *Loop) reopen(change string) {
	l.top, l.openTasks = newScope(nil, Place{}), nil
	l.guide("The work was complete, and this is now asked for as well:\n" + change)
	l.publish(l.top, "", l.startingEvent())
}
