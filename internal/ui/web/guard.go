package web

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
)

// mostFormBytes is far more than a prompt that anyone would type or paste.
const mostFormBytes = 1 << 20

// A guard decides who may look, and who may act.
//
// A browser sends its cookies to every port of a host, so any local server that
// the person visits can read our pages with ours. The cookie is therefore only a
// digest of the token, and no page holds the token. The browser has it from the
// printed address, keeps it in storage that only our origin can read, and adds it
// to each form that it sends.
type guard struct {
	token, host string
	cookie      http.Cookie
	// pass can be exchanged for the token, until it is spent.
	pass  string
	spent atomic.Bool
}

func newGuard(token, host string) *guard {
	const year = 365 * 24 * 60 * 60
	digest := sha256.Sum256([]byte(token))
	// Each project's has a name of its own, so that one does not replace another.
	// It is lax, so that a link from elsewhere opens a page: looking changes nothing.
	cookie := http.Cookie{
		Name: fmt.Sprintf("ralph-%x", digest[:4]), Value: fmt.Sprintf("%x", digest[4:]),
		Path: "/", MaxAge: year, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
	return &guard{token: token, host: host, cookie: cookie, pass: rand.Text()}
}

// wrap refuses what another site has a browser ask for.
func (g *guard) wrap(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "+
			"form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")
		if !g.knowsHost(r.Host) {
			http.Error(w, "ralph does not answer to that name; use the address that it printed, or give the name to --listen", http.StatusMisdirectedRequest)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// knowsHost refuses other names, since their owners could point them at this machine.
func (g *guard) knowsHost(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	_, err := netip.ParseAddr(host)
	return err == nil || strings.EqualFold(host, "localhost") || host != "" && strings.EqualFold(host, g.host)
}

func (g *guard) mayLook(r *http.Request) bool {
	for _, cookie := range r.CookiesNamed(g.cookie.Name) {
		if same(cookie.Value, g.cookie.Value) {
			return true
		}
	}
	return false
}

// enter gives the cookie and the token to whoever has the token or the pass.
func (g *guard) enter(w http.ResponseWriter, r *http.Request) {
	if !readForm(w, r) {
		return
	}
	if given := r.PostForm.Get("token"); !same(given, g.token) && (!same(given, g.pass) || g.spent.Swap(true)) {
		http.Error(w, "That is not this project's token. Open the address that `ralph web` printed.", http.StatusForbidden)
		return
	}
	http.SetCookie(w, &g.cookie)
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, g.token)
}

// change lets a form through if it has the token.
func (g *guard) change(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !readForm(w, r) {
			return
		}
		if !same(r.PostForm.Get("token"), g.token) {
			http.Error(w, "This browser may only look. To act, open the address that `ralph web` printed.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func readForm(w http.ResponseWriter, r *http.Request) bool {
	r.Body = http.MaxBytesReader(w, r.Body, mostFormBytes)
	err := r.ParseForm()
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		http.Error(w, "A form takes at most 1 MiB. Put so long a text in a file.", http.StatusRequestEntityTooLarge)
	} else if err != nil {
		http.Error(w, "The form cannot be read.", http.StatusBadRequest)
	}
	return err == nil
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
