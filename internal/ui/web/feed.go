package web

import (
	"context"
	"errors"
	"html/template"
	"sync"
	"time"

	"github.com/ralph/ralph/internal/ops"
)

// A frame is a page at one moment. Nothing changes it once it is shown.
type frame struct {
	Title string
	// Parts go by the ids of the elements that hold them.
	Parts map[string]template.HTML
	// err makes it the feed's last.
	err error
}

// A source shows frames until ctx ends, or until it fails.
type source func(ctx context.Context, show func(*frame)) error

// latest holds a value that others wait to see replaced.
type latest[T any] struct {
	mu       sync.Mutex
	value    T
	replaced chan struct{}
}

func (l *latest[T]) load() (T, <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.replaced == nil {
		l.replaced = make(chan struct{})
	}
	return l.value, l.replaced
}

func (l *latest[T]) store(value T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.replaced != nil {
		close(l.replaced)
	}
	l.value, l.replaced = value, nil
}

// A feed is the one source of a page, however many have that open. A slow reader only misses frames.
type feed struct {
	latest[*frame]
	readers int
	stop    context.CancelFunc
}

// after waits for a frame other than the last.
func (f *feed) after(ctx context.Context, last *frame) (*frame, error) {
	for {
		now, replaced := f.load()
		if now != last {
			return now, now.err
		}
		select {
		case <-replaced:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// feeds holds those that are being read, by the addresses of their pages.
type feeds struct {
	mu      sync.Mutex
	open    map[string]*feed
	readers int
}

const mostReaders = 1000

var errBusy = errors.New("1,000 pages are open, which is the most; close some")

// join starts a page's source, unless that is running.
func (all *feeds) join(p page) (_ *feed, leave func(), _ error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.readers == mostReaders {
		return nil, nil, errBusy
	}
	f := all.open[p.address]
	if f == nil {
		f = all.start(p)
	}
	f.readers, all.readers = f.readers+1, all.readers+1
	return f, func() { all.leave(p, f) }, nil
}

func (all *feeds) start(p page) *feed {
	ctx, stop := context.WithCancel(context.Background())
	f := &feed{stop: stop}
	if all.open == nil {
		all.open = map[string]*feed{}
	}
	all.open[p.address] = f
	go func() {
		if err := p.source(ctx, f.store); err != nil {
			all.mu.Lock()
			defer all.mu.Unlock()
			all.end(p, f)
			f.store(&frame{err: err})
		}
	}()
	return f
}

// leave keeps the feed a while, since a page that has loaded is about to ask for its stream.
func (all *feeds) leave(p page, f *feed) {
	const linger = 10 * time.Second
	all.mu.Lock()
	defer all.mu.Unlock()
	all.readers--
	time.AfterFunc(linger, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		if f.readers--; f.readers == 0 {
			all.end(p, f)
		}
	})
}

func (all *feeds) end(p page, f *feed) {
	if f.stop(); all.open[p.address] == f {
		delete(all.open, p.address)
	}
}

// poll calls look until ctx ends, and at once after an action, which it then reports.
// It rests longer after a slow look, so that a long run cannot keep a core busy.
func (s *Server) poll(ctx context.Context, look func(acted bool) error) error {
	const interval, restPerWork = 200 * time.Millisecond, 10
	for acted := false; ; {
		_, action := s.acted.load()
		began := time.Now()
		if err := look(acted); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-action:
			acted = true
		case <-time.After(min(max(interval, restPerWork*time.Since(began)), 5*time.Second)):
			acted = false
		}
	}
}

// whenChanged is the source of a page that is drawn from the whole of a run.
func (s *Server) whenChanged(run ops.Run, draw func(ops.Run) (*frame, error)) source {
	return func(ctx context.Context, show func(*frame)) error {
		var drawn *ops.Stamp
		return s.poll(ctx, func(acted bool) error {
			stamp := run.Stamp()
			if drawn != nil && *drawn == stamp && !acted {
				return nil
			}
			// Its working copy may have come or gone.
			found, err := s.caller.Find(run.ID)
			if err != nil {
				return err
			}
			f, err := draw(found)
			if drawn = &stamp; err == nil {
				show(f)
			}
			return err
		})
	}
}
