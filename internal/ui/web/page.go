package web

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/text/jsonline"
)

// A page is one view.
type page struct {
	// address is the one that all its spellings share, and layout the template that places its parts.
	address, layout string
	source          source
}

// A finder returns the page that a request means.
type finder func(*http.Request) (page, error)

var errNoPage = errors.New("there is no such page")

func noPage(*http.Request) (page, error) { return page{}, errNoPage }

// show answers with a page, or with its stream if that is what the browser accepts.
func (s *Server) show(find finder) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.guard.mayLook(r) {
			s.write(w, http.StatusUnauthorized, document{Layout: "locked", frame: &frame{Title: "Locked"}})
			return
		}
		p, err := find(r)
		if err != nil {
			s.refuse(w, http.StatusNotFound, err)
			return
		}
		f, leave, err := s.feeds.join(p)
		if err != nil {
			s.refuse(w, http.StatusServiceUnavailable, err)
			return
		}
		defer leave()
		switch first, err := f.after(r.Context(), nil); {
		case errors.Is(err, errNoPage):
			s.refuse(w, http.StatusNotFound, err)
		case err != nil:
			s.refuse(w, http.StatusInternalServerError, err)
		case r.Header.Get("Accept") == eventStream:
			sendEvents(r.Context(), w, f, first)
		default:
			s.write(w, http.StatusOK, document{frame: first, Layout: p.layout, Stream: p.address, Project: filepath.Base(s.root)})
		}
	}
}

// A document is a whole page.
type document struct {
	*frame
	Layout, Stream, Project, Problem string
	Body                             template.HTML
}

func (s *Server) refuse(w http.ResponseWriter, status int, err error) {
	s.write(w, status, document{Layout: "problem", Problem: sentence(err.Error()), Project: filepath.Base(s.root), frame: &frame{Title: "This page cannot be shown"}})
}

func (s *Server) write(w http.ResponseWriter, status int, d document) {
	var whole template.HTML
	var err error
	if d.Body, err = s.render(d.Layout, d); err == nil {
		whole, err = s.render("document", d)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprint(w, whole)
}

func (s *Server) render(name string, data any) (template.HTML, error) {
	var html strings.Builder
	err := s.templates.ExecuteTemplate(&html, name, data)
	return template.HTML(html.String()), err
}

// frame renders parts, each by the template of its name.
func (s *Server) frame(title string, data any, parts ...string) (f *frame, err error) {
	f = &frame{Title: title, Parts: make(map[string]template.HTML, len(parts))}
	for _, name := range parts {
		if f.Parts[name], err = s.render(name, data); err != nil {
			return nil, err
		}
	}
	return f, nil
}

const eventStream = "text/event-stream"

// sendEvents sends all the parts, and from then on those that change. When nothing has
// changed for a while it says so, which shows both ends that the other is there.
func sendEvents(ctx context.Context, w http.ResponseWriter, f *feed, now *frame) {
	const quiet, patience = 15 * time.Second, time.Minute
	w.Header().Set("Content-Type", eventStream)
	control, last, spoke := http.NewResponseController(w), &frame{}, time.Time{}
	for ctx.Err() == nil {
		if news := now.since(last); len(news.Parts) > 0 || now.Title != last.Title || time.Since(spoke) >= quiet {
			_ = control.SetWriteDeadline(time.Now().Add(patience))
			data, _ := jsonline.Marshal(news) // it holds only strings
			if _, err := fmt.Fprintf(w, "data: %s\n\n", data); err != nil || control.Flush() != nil {
				return
			}
			spoke = time.Now()
		}
		last = now
		wait, cancel := context.WithTimeout(ctx, quiet)
		next, err := f.after(wait, last)
		cancel()
		if err == nil {
			now = next
		} else if next != nil {
			return
		}
	}
}

func (f *frame) since(last *frame) *frame {
	news := &frame{Title: f.Title, Parts: map[string]template.HTML{}}
	for name, html := range f.Parts {
		if old, sent := last.Parts[name]; !sent || old != html {
			news.Parts[name] = html
		}
	}
	return news
}
