package chat

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ralph/ralph/internal/ops"
)

func TestATopicThatSendsAllItHasRepeatsNoAnswer(t *testing.T) {
	const stream = `{"event": "open", "time": 30}
		{"event": "message", "id": "old", "time": 10, "message": "abcdef 1"}
		{"event": "message", "id": "ours", "time": 20, "title": "shed", "message": "Choose 2"}
		{"event": "message", "id": "new", "time": 20, "message": "K7F2AB 2 but blue"}`
	var got []reply
	_ = readTopic(json.NewDecoder(strings.NewReader(stream)), 20, func(r reply) error {
		got = append(got, r)
		return nil
	})
	want := []reply{{cursor: "ours 20", shared: true}, {cursor: "new 20", code: "k7f2ab", text: "2 but blue", shared: true}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestATopicThatLetsAStrangerInOnceIsClosed(t *testing.T) {
	for admitted, want := range map[int32]bool{0: true, 1: true, 100: false} {
		var calls atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "" && calls.Add(1) > admitted {
				w.WriteHeader(http.StatusForbidden)
			}
		}))
		t.Cleanup(server.Close)
		if got, err := (ntfy{ops.Topic{Server: server.URL, Name: "shed", Token: "tk"}}).closed(t.Context()); got != want || err != nil {
			t.Errorf("with %d let in: %v, %v", admitted, got, err)
		}
	}
}

func TestOwnWords(t *testing.T) {
	for reason, want := range map[string]string{
		"builder failed 5 tries; the last: RAW; MORE: RAW": "builder failed 5 tries",
		"tests failed with exit status 1\nRAW":             "tests failed with exit status 1",
		"one step is taken; next is critic":                "one step is taken; next is critic",
	} {
		if got := ownWords(reason); got != want {
			t.Errorf("%q gives %q", reason, got)
		}
	}
}
