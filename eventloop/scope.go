package eventloop

// A scope is a bus of its own: the top of the run, or one item of a list. One
// hat at a time is active in it.
type scope struct {
	Place
	parent *scope
	item   *item

	queue []delivery
	// held are the events of hats whose budgets are spent.
	held  []delivery
	notes []Event

	budgets map[string]budget
	topics  map[string]topicHistory
	// idle counts each hat's clean turns since anything changed.
	idle map[string]int
	// unattended counts each hat's activations since an agent or a person acted.
	unattended map[string]int
	attempts   attempts

	active *activation
	// last is the previous activation, which a resume may repeat.
	last *activation
	// deferred is a completion that waits while an agent is shown guidance.
	deferred *activation
	// job is the running job that opens or merges the scope's worktree.
	job int

	// A scope is over once it has an ending. An item's scope is also over once it
	// has closers: events that its for_each lists as ok, failed or abort.
	ending  *Ending
	closers []Event
}

// A topicHistory is what times() and latest() know of one topic.
type topicHistory struct {
	times  int
	latest Payload
}

func newScope(parent *scope, at Place) *scope {
	return &scope{
		Place:      at,
		parent:     parent,
		budgets:    map[string]budget{},
		topics:     map[string]topicHistory{},
		idle:       map[string]int{},
		unattended: map[string]int{},
		attempts:   newAttempts(),
	}
}

func (s *scope) over() bool { return s.ending != nil || len(s.closers) > 0 }

func (s *scope) isWorker() bool { return s.item != nil && s.item.work != nil }

func (s *scope) keys() []string {
	if s.item == nil {
		return nil
	}
	return append(s.parent.keys(), s.item.key)
}

// live yields the scope and all that are open within it.
func (s *scope) live(yield func(*scope) bool) { s.walk(yield) }

func (s *scope) walk(yield func(*scope) bool) bool {
	if !yield(s) {
		return false
	}
	if s.active != nil && s.active.fan != nil {
		for _, it := range s.active.fan.open {
			if !it.scope.walk(yield) {
				return false
			}
		}
	}
	return true
}

// outward yields the scope and those around it, innermost first.
func (s *scope) outward(yield func(*scope) bool) {
	for s != nil && yield(s) {
		s = s.parent
	}
}

// drive moves a scope on until it must wait for a fact.
func (l *Loop) drive(s *scope) {
	for !s.over() && l.move(s) {
		continue
	}
}

// move takes one step in a scope, and reports whether there was one to take.
func (l *Loop) move(s *scope) bool {
	if s.active == nil {
		s.active, s.deferred = s.deferred, nil
	}
	if s.active == nil {
		l.activateNext(s)
		return true
	}
	switch s.active.phase {
	case ready:
		return l.launch(s)
	case asking:
		return l.assume(s)
	case fanned:
		return l.driveItems(s)
	case emitted:
		return l.conclude(s)
	}
	return false
}
