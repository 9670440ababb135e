package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ralph/ralph/internal/text/lists"
)

const (
	// patience is the longest that a client waits for a reply. Most give up after a minute.
	patience = 50 * time.Second
	// maxWorking bounds the calls at work at once, and maxKept the ended ones whose cursors still hold.
	maxWorking = 16
	maxKept    = 16
)

// calls does each call's work apart from the request for it. So a reply can come
// in time though the work is slow, and all its pages are of one moment.
type calls struct {
	ctx     context.Context
	stop    context.CancelFunc
	working sync.WaitGroup

	mu sync.Mutex
	// known has the oldest first.
	known []*call
}

type call struct {
	id, tool string
	cancel   context.CancelFunc
	// done is closed once pages and err are set.
	done  chan struct{}
	pages []page
	err   error
}

func newCalls(ctx context.Context) *calls {
	ctx, stop := context.WithCancel(ctx)
	return &calls{ctx: ctx, stop: stop}
}

// close interrupts all work, and waits until it has tidied up.
func (cs *calls) close() {
	cs.stop()
	cs.working.Wait()
}

// begin starts some work, and returns the first page of its reply.
func (cs *calls) begin(request context.Context, tool string, work func(context.Context) ([]page, error)) (page, error) {
	const idLength = 8
	ctx, cancel := context.WithCancel(cs.ctx)
	c := &call{id: rand.Text()[:idLength], tool: tool, cancel: cancel, done: make(chan struct{})}
	if err := cs.admit(c); err != nil {
		cancel()
		return nil, err
	}
	cs.working.Go(func() {
		defer close(c.done)
		defer cancel()
		c.pages, c.err = work(ctx)
	})
	first, err := cs.await(request, c, 0)
	if first[nextCursorName] == nil && request.Err() == nil {
		cs.forget(c)
	}
	return first, err
}

// resume returns the page that a cursor names, as often as it is asked.
func (cs *calls) resume(request context.Context, tool, cursor string) (page, error) {
	id, number, _ := strings.Cut(cursor, ".")
	n, err := strconv.Atoi(number)
	switch c := cs.find(id); {
	case c == nil || err != nil || n < 0:
		return nil, errCursor
	case c.tool != tool:
		return nil, fmt.Errorf("that cursor is for %s; call that tool with it", c.tool)
	default:
		return cs.await(request, c, n)
	}
}

var errCursor = errors.New("that cursor is not known, or is too old; call the tool again without one")

// await ends the work if the client cancels its request.
func (cs *calls) await(request context.Context, c *call, n int) (page, error) {
	select {
	case <-c.done:
		return c.page(n)
	case <-time.After(patience):
		return page{unfinishedName: true, nextCursorName: c.cursor(n)}, nil
	case <-request.Done():
		c.cancel()
		return nil, request.Err()
	}
}

func (c *call) page(n int) (page, error) {
	switch {
	case c.err != nil:
		return nil, c.err
	case n >= len(c.pages):
		return nil, errCursor
	}
	p := maps.Clone(c.pages[n])
	if n+1 < len(c.pages) {
		p[nextCursorName] = c.cursor(n + 1)
	}
	return p, nil
}

func (c *call) cursor(n int) string { return c.id + "." + strconv.Itoa(n) }

func (c *call) ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (cs *calls) admit(c *call) error {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	ended := lists.Filter(cs.known, (*call).ended)
	most := maxWorking
	if c.tool == stopTool {
		most *= 2 // the others may all be waiting for the very run that is to stop
	}
	if len(cs.known)-len(ended) >= most {
		return fmt.Errorf("%d calls are at work already; wait for one, or cancel it", most)
	}
	stale := ended[:max(0, len(ended)-maxKept)]
	cs.known = append(slices.DeleteFunc(cs.known, func(c *call) bool { return slices.Contains(stale, c) }), c)
	return nil
}

func (cs *calls) find(id string) *call {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if at := slices.IndexFunc(cs.known, func(c *call) bool { return c.id == id }); at >= 0 {
		return cs.known[at]
	}
	return nil
}

func (cs *calls) forget(c *call) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.known = slices.DeleteFunc(cs.known, func(other *call) bool { return other == c })
}
