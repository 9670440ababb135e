package web

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/workflows"
)

// A homeView is what the first page shows.
type homeView struct {
	ops.Overview
	// Asking, Stuck and Failed need a person.
	Asking, Stuck []ops.Surveyed
	Failed        []ops.Entry
	// Own are the runs that are not the queue's.
	Own []ops.Surveyed
	// Pending counts the entries that running the queue would start.
	Pending, Working int
	CostUSD          float64
	Unpriced         bool
	Windows          []window
	Specs, Workflows []string
}

// A window is one of a subscription's limits.
type window struct {
	stream.Window
	CLI  string
	Read time.Time
}

func (s *Server) home(*http.Request) (page, error) {
	return page{"/", "home", func(ctx context.Context, show func(*frame)) error {
		survey, err := s.caller.Survey()
		if err != nil {
			return err
		}
		return s.poll(ctx, func(bool) error {
			overview, err := survey.Look(time.Now())
			if err != nil {
				return err
			}
			v := newHomeView(overview, os.DirFS(s.root), time.Now())
			f, err := s.frame(flagged(v.Needs(), filepath.Base(s.root)), v, "needs", "totals", "queue", "runs", "work")
			if err == nil {
				show(f)
			}
			return err
		})
	}}, nil
}

// flagged puts in a page's title how many things need a person.
func flagged(needs int, title string) string {
	if needs == 0 {
		return title
	}
	return fmt.Sprintf("(%d) %s", needs, title)
}

func newHomeView(o ops.Overview, project fs.FS, now time.Time) *homeView {
	v := &homeView{Overview: o, Specs: likelySpecs(project), Workflows: knownWorkflows(project), CostUSD: o.Queue.SpentUSD, Unpriced: o.Queue.Unpriced}
	queued := map[string]bool{}
	for _, e := range o.Queue.Entries {
		queued[e.Run] = true
		switch e.State {
		case queue.Failed:
			v.Failed = append(v.Failed, e)
		case queue.Queued:
			v.Pending++
		}
	}
	for _, g := range o.Runs {
		v.add(g, queued[g.Run.ID])
	}
	for _, cli := range slices.Sorted(maps.Keys(o.Quotas)) {
		for _, w := range o.Quotas[cli].Windows {
			if w.ResetAt.IsZero() || w.ResetAt.After(now) {
				v.Windows = append(v.Windows, window{w, cli, o.Quotas[cli].At})
			}
		}
	}
	return v
}

func (v *homeView) add(g ops.Surveyed, queued bool) {
	if g.Live {
		v.Working++
	}
	if !queued {
		v.Own, v.CostUSD, v.Unpriced = append(v.Own, g), v.CostUSD+g.CostUSD, v.Unpriced || g.Unpriced
	}
	switch p := g.Run.Workspace.Parallel; {
	case !g.Current:
	case len(g.Asked) > 0:
		v.Asking = append(v.Asking, g)
	case p != nil && p.Merge == workspace.NeedsReview:
		g.Reason, g.Detail = "not merged", p.Why
		v.Stuck = append(v.Stuck, g)
	case g.State == history.Paused, !queued && (g.State == history.Stopped || g.State == history.Crashed):
		v.Stuck = append(v.Stuck, g)
	}
}

// Needs counts what needs a person.
func (v *homeView) Needs() int {
	n := len(v.Stuck) + len(v.Failed)
	for _, g := range v.Asking {
		n += len(g.Asked)
	}
	return n
}

// Name says how long the window is.
func (w window) Name() string {
	const day = 24 * time.Hour
	switch {
	case w.Length >= day:
		return w.CLI + ", " + phrase.Count(int(w.Length/day), "day")
	case w.Length >= time.Hour:
		return w.CLI + ", " + phrase.Count(int(w.Length/time.Hour), "hour")
	}
	return w.CLI
}

// Percent is the share that is used.
func (w window) Percent() string { return fmt.Sprintf("%.0f%%", 100*w.Used) }

// likelySpecs spares a phone some typing. Any other path may be given.
func likelySpecs(project fs.FS) (specs []string) {
	const most = 200
	for _, pattern := range []string{"specs/[^.]*", "*.md"} {
		found, _ := fs.Glob(project, pattern) // the patterns are valid
		specs = append(specs, found...)
	}
	return lists.First(specs, most)
}

func knownWorkflows(project fs.FS) (names []string) {
	names = ops.OwnWorkflows(project)
	for _, name := range workflows.Names() {
		names = append(names, parts.Builtin+name)
	}
	return names
}
