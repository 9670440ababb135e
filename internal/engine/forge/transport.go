package forge

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/text/plain"
)

const (
	requestTimeout = 2 * time.Minute
	// usualPause follows a rate limit that names no end.
	usualPause = time.Minute
	// mostKept bounds in bytes the replies that are kept for their ETags.
	mostKept = 64 << 20
	// maxReplyMiB bounds one reply. A page of the longest comments is under half of it.
	maxReplyMiB = 64
)

// A transport lies under both client libraries. It gives the token to one origin,
// revalidates by ETag, and turns every failure into one of this package's errors.
type transport struct {
	origin string
	token  Token

	mu      sync.Mutex
	kept    map[string]reply
	size    int
	limited *UnavailableError
}

type reply struct {
	header http.Header
	body   []byte
}

// clients share one transport, and differ in how they read a reply.
type clients struct {
	http *http.Client
	// logs takes a reply of any length, and keeps only its end.
	logs *http.Client
}

func newClients(api string, token Token) clients {
	t := &transport{origin: originOf(api), token: token, kept: map[string]reply{}}
	return clients{
		http: &http.Client{Timeout: requestTimeout, Transport: reading{t, readWhole}},
		logs: &http.Client{Timeout: requestTimeout, Transport: reading{t, readEnd}},
	}
}

// reading is the transport with one way to read.
type reading struct {
	*transport
	read func(io.Reader) ([]byte, error)
}

func (t reading) RoundTrip(req *http.Request) (*http.Response, error) {
	t.mu.Lock()
	before, limited := t.kept[req.URL.String()], t.limited
	t.mu.Unlock()
	if limited != nil && time.Now().Before(limited.Until) {
		return nil, limited
	}
	req = req.Clone(req.Context())
	own := originOf(req.URL.String()) == t.origin
	if own && t.token.secret != nil {
		req.Header.Set("Authorization", "Bearer "+*t.token.secret)
	}
	if before.header != nil && req.Method == http.MethodGet {
		req.Header.Set("If-None-Match", before.header.Get("ETag"))
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := t.read(resp.Body)
	switch {
	case err != nil:
		return nil, err
	case resp.StatusCode >= http.StatusBadRequest:
		return nil, t.failure(resp, body)
	case resp.StatusCode == http.StatusNotModified && before.header != nil:
		resp.StatusCode, resp.Header, body = http.StatusOK, before.header.Clone(), before.body
	case resp.StatusCode == http.StatusOK && req.Method == http.MethodGet && own && !fullLastPage(req, resp, body):
		t.keep(req.URL.String(), reply{resp.Header.Clone(), body})
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

func readEnd(body io.Reader) ([]byte, error) {
	// By the extra byte, logEnd knows that the first line is cut.
	log := &plain.Ends{Tail: longestLog + 1}
	_, err := io.Copy(log, body)
	return log.End(), err
}

func readWhole(body io.Reader) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(body, maxReplyMiB<<20+1))
	if len(raw) > maxReplyMiB<<20 {
		return nil, fmt.Errorf("its reply exceeds the limit of %d MiB; check `forge.url`, and any proxy", maxReplyMiB)
	}
	return raw, err
}

// fullLastPage reports one whose ETag will stay the same when another page follows.
func fullLastPage(req *http.Request, resp *http.Response, body []byte) bool {
	size, err := strconv.ParseInt(req.URL.Query().Get("per_page"), 10, 64)
	return err == nil && gjson.GetBytes(body, "#").Int() >= size && !strings.Contains(resp.Header.Get("Link"), `rel="next"`)
}

func (t *transport) keep(address string, r reply) {
	if r.header.Get("ETag") == "" {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.size += r.size() - t.kept[address].size()
	if t.size > mostKept {
		t.kept, t.size = map[string]reply{}, r.size()
	}
	t.kept[address] = r
}

// size allows a hundred bytes for each header.
func (r reply) size() int { return len(r.body) + 100*len(r.header) }

func (t *transport) failure(resp *http.Response, body []byte) error {
	status, message := resp.StatusCode, t.messageOf(resp, body)
	until := resumption(resp.Header)
	limited := status == http.StatusTooManyRequests ||
		status == http.StatusForbidden && (!until.IsZero() || strings.Contains(strings.ToLower(message), "rate limit"))
	if !limited && status < http.StatusInternalServerError && status != http.StatusRequestTimeout {
		return &RefusedError{Status: status, Message: message}
	}
	if limited && until.IsZero() {
		until = time.Now().Add(usualPause)
	}
	unavailable := &UnavailableError{Until: until, Cause: fmt.Errorf("status %d: %s", status, message)}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.limited = unavailable
	return unavailable
}

func (t *transport) messageOf(resp *http.Response, body []byte) string {
	const width = 300
	message := cmp.Or(gjson.GetBytes(body, "message").Str, http.StatusText(resp.StatusCode))
	if detail := gjson.GetBytes(body, "errors.0.message").Str; detail != "" {
		message += ": " + detail
	}
	return plain.Line(t.token.Hide(message), width)
}

// resumption returns when a reply says to come back, or zero.
func resumption(h http.Header) time.Time {
	if seconds, err := strconv.Atoi(h.Get("Retry-After")); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	if reset, err := strconv.ParseInt(h.Get("X-RateLimit-Reset"), 10, 64); err == nil && h.Get("X-RateLimit-Remaining") == "0" {
		return time.Unix(reset, 0)
	}
	at, _ := http.ParseTime(h.Get("Retry-After"))
	return at
}

func download(ctx context.Context, client *http.Client, address string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, classify(err)
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, classify(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return body, classify(err)
}
