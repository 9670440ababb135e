package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/text/jsonline"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
)

const (
	// patience bounds a request that has nothing to wait for.
	patience = 15 * time.Second
	// mostBytes is all that is read of a response.
	mostBytes = 8 << 20
)

// A request is one call of a service.
type request struct {
	url, bearer string
	// body, if set, is posted as JSON.
	body any
	// wait is how long the service may hold the request open.
	wait time.Duration
	// secret is the part of the URL that no error may show.
	secret string
}

// A refusal is a status other than 200.
type refusal struct {
	status int
	said   string
}

func (r *refusal) Error() string {
	return fmt.Sprintf("the server answers %d %s%s", r.status, http.StatusText(r.status), phrase.After(": ", r.said))
}

// do follows no redirect, which would take a secret elsewhere.
func (r request) do(ctx context.Context, read func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience+r.wait)
	defer cancel()
	req, err := r.build(ctx)
	if err != nil {
		return r.discreet(err)
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return r.discreet(err)
	}
	defer resp.Body.Close()
	body := io.LimitReader(resp.Body, mostBytes)
	if resp.StatusCode != http.StatusOK {
		const width = 200
		var said struct{ Description, Error string }
		_ = json.NewDecoder(body).Decode(&said) // the status may have to do
		return &refusal{resp.StatusCode, plain.Line(r.hide(said.Description+said.Error), width)}
	}
	if read == nil {
		return nil
	}
	return r.discreet(read(body))
}

func (r request) build(ctx context.Context) (*http.Request, error) {
	method, body := http.MethodGet, io.Reader(http.NoBody)
	if r.body != nil {
		// ntfy limits the size of the JSON too, so it has no needless escapes.
		raw, err := jsonline.Marshal(r.body)
		if err != nil {
			return nil, err
		}
		method, body = http.MethodPost, bytes.NewReader(raw)
	}
	req, err := http.NewRequestWithContext(ctx, method, r.url, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if r.bearer != "" {
		req.Header.Set("Authorization", "Bearer "+r.bearer)
	}
	return req, nil
}

func (r request) discreet(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the server does not answer")
	} else if err != nil {
		return errors.New(r.hide(err.Error()))
	}
	return nil
}

func (r request) hide(text string) string {
	for _, secret := range []string{r.secret, r.bearer} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[secret]")
		}
	}
	return text
}

type object = map[string]any
