package report

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
)

const (
	laneLabelWidth = 190.0
	plotWidth      = 760.0
	barHeight      = 14.0
	barPitch       = 18.0
	axisHeight     = 22.0
)

// timeline draws a lane for each hat and a bar for each job, or returns nil for no jobs.
func (r *Report) timeline() *Drawing {
	if len(r.Jobs) == 0 {
		return nil
	}
	d := &Drawing{Label: "Timeline", Width: laneLabelWidth + plotWidth + 10, Height: axisHeight}
	scale := r.newScale()
	var order []string
	lanes := map[string][]*history.Job{}
	for _, j := range r.Jobs {
		if lanes[j.Hat] == nil {
			order = append(order, j.Hat)
		}
		lanes[j.Hat] = append(lanes[j.Hat], j)
	}
	for _, hat := range order {
		r.drawLane(d, scale, hat, lanes[hat])
	}
	scale.draw(d)
	return d
}

func (r *Report) endOf(j *history.Job) time.Time {
	if j.Ended.IsZero() {
		return r.Updated
	}
	return j.Ended
}

// drawLane stacks the jobs that ran side by side.
func (r *Report) drawLane(d *Drawing, s scale, hat string, jobs []*history.Job) {
	const thinnest, labelCells, tipWidth = 1.5, 24, 200
	top := d.Height + 4
	var busyUntil []time.Time
	for _, j := range jobs {
		row := slices.IndexFunc(busyUntil, func(t time.Time) bool { return !t.After(j.Began) })
		if row < 0 {
			row, busyUntil = len(busyUntil), append(busyUntil, time.Time{})
		}
		busyUntil[row] = r.endOf(j)
		x := s.x(j.Began)
		d.Boxes = append(d.Boxes, box{
			X: x, Y: top + float64(row)*barPitch, W: max(thinnest, math.Round(s.x(r.endOf(j))-x)-1), H: barHeight,
			Class: fmt.Sprintf("bar %s %s", j.Kind, j.Outcome), Tip: plain.Line(j.Title()+": "+j.Summary(), tipWidth),
		})
	}
	d.Texts = append(d.Texts, label{laneLabelWidth - 10, top + 11, "end", plain.Line(hat, labelCells)})
	d.Height = top + float64(len(busyUntil))*barPitch
	d.Paths = append(d.Paths, stroke{fmt.Sprintf("M0 %gH%g", d.Height, d.Width), "rule"})
}

// A scale places times along the plot. It leaves out those in which nothing
// ran, or a night's wait would squeeze all the work into a sliver.
type scale struct {
	stretches []stretch
	total     time.Duration
}

// A stretch is a time in which some job was always running.
type stretch struct {
	from, to time.Time
	// offset is the length of the stretches before it.
	offset time.Duration
}

func (r *Report) newScale() (s scale) {
	for _, j := range r.Jobs {
		if n := len(s.stretches); n == 0 || j.Began.After(s.stretches[n-1].to) {
			s.stretches = append(s.stretches, stretch{j.Began, j.Began, s.total})
		}
		if last := &s.stretches[len(s.stretches)-1]; r.endOf(j).After(last.to) {
			last.to = r.endOf(j)
			s.total = last.offset + last.to.Sub(last.from)
		}
	}
	return s
}

func (s scale) x(t time.Time) float64 {
	within := s.stretches[max(0, sort.Search(len(s.stretches), func(i int) bool { return s.stretches[i].from.After(t) })-1)]
	return laneLabelWidth + math.Round(10*plotWidth*float64(within.offset+t.Sub(within.from))/float64(max(1, s.total)))/10
}

func (s scale) draw(d *Drawing) {
	const ticks, noticeable = 6, time.Minute
	for tick := range ticks {
		offset := s.total / ticks * time.Duration(tick)
		within := s.stretches[sort.Search(len(s.stretches), func(i int) bool { return s.stretches[i].offset > offset })-1]
		at := within.from.Add(offset - within.offset)
		d.Texts = append(d.Texts, label{s.x(at) + 4, 13, "soft", clock(at)})
		d.Paths = append(d.Paths, stroke{fmt.Sprintf("M%g 2V%g", s.x(at), axisHeight), "tick"})
	}
	for i, next := range s.stretches[1:] {
		if next.from.Sub(s.stretches[i].to) >= noticeable {
			d.Paths = append(d.Paths, stroke{fmt.Sprintf("M%g %gV%g", s.x(next.from), axisHeight, d.Height), "gap"})
		}
	}
}
