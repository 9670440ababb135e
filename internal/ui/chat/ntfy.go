package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
)

// ntfy has one topic for both directions. An answer is a message there with no
// title, which begins with its question's code. A button posts just that.
type ntfy struct{ ops.Topic }

const ntfyButtons = 3

func (n ntfy) request(path string) request {
	r := request{url: n.Server + path, bearer: n.Token}
	if n.Secret {
		r.secret = n.Name
	}
	return r
}

func (n ntfy) poll() request { return n.request("/" + n.Name + "/json?poll=1&since=1s") }

// closed reports that the server lets no stranger read the topic. A token alone does not show that.
func (n ntfy) closed(ctx context.Context) (bool, error) {
	if n.Token == "" {
		return false, nil
	}
	stranger := n.poll()
	stranger.bearer = ""
	err := stranger.do(ctx, nil)
	if err == nil {
		// ntfy may take a request for that of a user who calls from the same address just then.
		err = stranger.do(ctx, nil)
	}
	if r, ok := errors.AsType[*refusal](err); ok && (r.status == http.StatusUnauthorized || r.status == http.StatusForbidden) {
		return true, nil
	}
	return false, err
}

var errOpenTopic = errors.New("anyone may read the topic, so no answers are taken from it; close it on the server, or use a secret one")

func (n ntfy) check(ctx context.Context) (string, error) {
	if err := n.poll().do(ctx, nil); err != nil {
		return "", err
	}
	switch closed, err := n.closed(ctx); {
	case err != nil:
		return "", err
	case closed:
		return "an authenticated topic at " + n.Server + ", which takes answers", nil
	case n.Secret:
		return "a secret topic at " + n.Server + ", which takes answers", nil
	}
	return "an open topic at " + n.Server + ", which takes no answers", nil
}

func (n ntfy) send(ctx context.Context, m message) error {
	body := object{"topic": n.Name, "title": m.title, "message": clip(m.text, mostText)}
	if m.code != "" {
		closed, err := n.closed(ctx)
		if err != nil {
			return err
		}
		how := "Answer it with `ralph answer`."
		if closed || n.Secret {
			how, body["actions"] = howToAnswer(m), n.buttons(m, closed)
		}
		body["message"], body["priority"] = clip(m.text, mostText)+"\n\n"+how, 4
	}
	r := n.request("/")
	r.body = body
	return r.do(ctx, nil)
}

func howToAnswer(m message) string {
	switch send := "send this topic: " + m.code; {
	case len(m.choices) == 0:
		return "To answer, " + send + " TEXT"
	case len(m.choices) > ntfyButtons:
		return "Only the first three have buttons. For any choice, " + send + " NUMBER [TEXT]"
	default:
		return "Tap a button, or " + send + " NUMBER [TEXT]"
	}
}

// buttons carry the token only where they need it, which is where no stranger reads them.
func (n ntfy) buttons(m message, closed bool) (all []object) {
	headers := object{"Priority": "min"}
	if closed {
		headers["Authorization"] = "Bearer " + n.Token
	}
	for i, label := range lists.First(m.choices, ntfyButtons) {
		all = append(all, object{
			"action": "http", "label": label, "url": n.Server + "/" + n.Name, "method": http.MethodPost,
			"headers": headers, "body": fmt.Sprint(m.code, " ", i+1), "clear": true,
		})
	}
	return all
}

var ntfyAnswer = lazy.Compile(`(?is)^\s*(` + codePattern + `)(?:\s+(.*))?$`)

// receive keeps one request open, since a public server allows few. A cursor is a message's id and its time.
func (n ntfy) receive(ctx context.Context, cursor string, take func(reply) error) error {
	const wait = 2 * time.Minute
	if !n.Secret {
		if closed, err := n.closed(ctx); err != nil {
			return err
		} else if !closed {
			return errOpenTopic
		}
	}
	id, seconds, _ := strings.Cut(cursor, " ")
	since, _ := strconv.ParseInt(seconds, 10, 64) // 0 is from the oldest
	listening, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	r := n.request("/" + n.Name + "/json?since=" + url.QueryEscape(cmp.Or(id, "all")))
	r.wait = wait
	return r.do(listening, func(body io.Reader) error {
		if err := readTopic(json.NewDecoder(body), since, take); listening.Err() == nil {
			return err
		}
		return nil
	})
}

// readTopic passes over what is older than since, in seconds. A busy server stores
// a message a moment after it has sent it, and for an id that it lacks it sends all it has.
func readTopic(stream *json.Decoder, since int64, take func(reply) error) error {
	for {
		var m struct {
			ID, Event, Title, Message string
			Time                      int64
		}
		if err := stream.Decode(&m); err != nil {
			return fmt.Errorf("the connection was lost: %w", err)
		} else if m.Event != "message" || m.Time < since {
			continue
		}
		r := reply{cursor: fmt.Sprint(m.ID, " ", m.Time), shared: true}
		if match := ntfyAnswer().FindStringSubmatch(m.Message); match != nil && m.Title == "" {
			r.code, r.text = strings.ToLower(match[1]), match[2]
		}
		if err := take(r); err != nil {
			return err
		}
	}
}
