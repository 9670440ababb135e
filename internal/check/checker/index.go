package checker

import (
	"maps"
	"slices"
	"strconv"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/lang/graph"
)

const (
	// exactStates is how many states are kept before any is thinned out.
	exactStates = 150
	// surplus clamps a budget that grants keep raising.
	surplus = 50
)

// A control is who works and who waits. A state is a control and its counters.
type control struct {
	states map[string]*state
	// mode tells a run under --auto from one without.
	mode string
	// ahead holds the hats that may still work; nil is all.
	ahead map[string]bool
	// within lists the for_each hats whose items are open.
	within []string
}

// An index knows which states have been met. It drops the counters that no hat
// still to come can look at, and clamps those so large that no guard or budget
// would see a difference.
type index struct {
	thinner
	graph    *graph.Graph
	counts   map[string]TopicCount
	topics   []string
	controls map[string]*control
	// open is set when any hat may follow any other.
	open    bool
	thinned bool
}

func newIndex(s *Sketch, g *graph.Graph) index {
	return index{
		thinner: newThinner(g), graph: g, counts: s.Counts, topics: slices.Sorted(maps.Keys(s.Counts)),
		controls: map[string]*control{}, open: s.Workflow.Coordinator != nil || s.Workflow.Loop.Persistent,
	}
}

// admit returns the fresh state, or its equal, or nil if it adds too little.
func (x *index) admit(fresh *state, auto bool) (*state, *control) {
	fingerprint := fresh.loop.Fingerprint(x.topics)
	c := x.controlOf(fingerprint, strconv.FormatBool(auto))
	counters := x.relevant(fingerprint.Counters, c)
	var key []byte
	for _, counter := range counters {
		key = append(key, spell(counter)...)
	}
	if old := c.states[string(key)]; old != nil {
		return old, c
	}
	fresh.first = len(c.states) == 0
	fresh.news, fresh.essential = x.news(c, counters), fresh.first || fresh.number < exactStates
	if x.thinsOut(fresh) {
		return nil, c
	}
	c.states[string(key)], fresh.control = fresh, c
	return fresh, c
}

func (x *index) thinsOut(s *state) bool {
	idle := !s.essential && x.overtaken(s.news)
	x.thinned = x.thinned || idle
	return idle
}

func (x *index) controlOf(f eventloop.Fingerprint, mode string) *control {
	c := x.controls[mode+f.Control]
	if c == nil {
		c = &control{states: map[string]*state{}, mode: mode, within: f.Within}
		if !x.open {
			c.ahead = x.graph.Reach(f.Hats)
		}
		x.controls[mode+f.Control] = c
	}
	return c
}

func (x *index) relevant(counters []eventloop.Counter, c *control) (kept []eventloop.Counter) {
	ahead := func(hat string) bool { return c.ahead == nil || c.ahead[hat] }
	for _, counter := range counters {
		if count, counted := x.counts[counter.Topic]; counted && slices.ContainsFunc(count.Hats, ahead) {
			counter.N = min(counter.N, count.Enough)
			kept = append(kept, counter)
		} else if !counted && ahead(counter.Hat) {
			counter.N = max(counter.N, -surplus)
			kept = append(kept, counter)
		}
	}
	return kept
}

func spell(c eventloop.Counter) string {
	return strconv.Itoa(c.Scope) + " " + c.Hat + " " + c.Topic + " " + strconv.Itoa(c.N) + ";"
}
