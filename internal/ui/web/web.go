// Package web serves the pages on which a person watches a project's runs and acts on them.
//
// A page is made of named parts. Its feed, which all who look at it share, makes
// the parts anew as things change, and a stream of server-sent events carries each
// one whole. So a browser that comes back needs nothing but a new stream. Actions
// are POSTs of forms, and each is one call to package ops.
package web

import (
	"context"
	"embed"
	"errors"
	"html/template"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/view/report"
)

//go:embed pages static
var assets embed.FS

// A Server serves one project.
type Server struct {
	caller    ops.Caller
	root      string
	guard     *guard
	templates *template.Template
	feeds     feeds
	// acted tells the feeds that it is worth looking at once.
	acted latest[struct{}]
}

// New returns a server that a browser may call by the name host, by localhost or by an address.
func New(caller ops.Caller, host string) (*Server, error) {
	token, err := caller.WebToken()
	if err != nil {
		return nil, err
	}
	project, err := caller.Project()
	if err != nil {
		return nil, err
	}
	templates, err := parseTemplates()
	// New runs start at the top of the checkout, wherever the server did.
	caller.Dir = project.Home()
	return &Server{caller: caller, root: caller.Dir, guard: newGuard(token, host), templates: templates}, err
}

// Root returns the project's folder.
func (s *Server) Root() string { return s.root }

// Entrances returns two paths that let a browser in. The second works once, so
// it is the one for a command line, which other users can read.
func (s *Server) Entrances() (lasting, once string) {
	return "/#token=" + s.guard.token, "/#token=" + s.guard.pass
}

// Serve returns when ctx ends. The runs that it has started go on.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	const patience, mostHeaderBytes = time.Minute, 256 << 10
	server := &http.Server{Handler: s.handler(), ReadTimeout: patience, IdleTimeout: 2 * patience, MaxHeaderBytes: mostHeaderBytes}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(assets))
	mux.HandleFunc("GET /static/report.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		_, _ = io.WriteString(w, report.Style())
	})
	mux.HandleFunc("POST /enter", s.guard.enter)
	for pattern, find := range map[string]finder{
		"/{$}": s.home, "/runs/{run}": s.runPage, "/runs/{run}/review": s.reviewPage, "/runs/{run}/jobs/{job}": s.jobPage, "/": noPage,
	} {
		mux.Handle("GET "+pattern, s.show(find))
	}
	for pattern, act := range s.actions() {
		mux.Handle("POST "+pattern, s.guard.change(s.perform(act)))
	}
	return s.guard.wrap(mux)
}
