package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
)

// postForm returns the guard's answer to a form of that many bytes.
func postForm(size int) *httptest.ResponseRecorder {
	const head = "token=t&text="
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(head+strings.Repeat("+", size-len(head))))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	(&guard{token: "t"}).change(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(w, r)
	return w
}

func TestAFormHasALimit(t *testing.T) {
	testkit.StatesLimit(t, "A form of `ralph web`", "%d MiB", mostFormBytes>>20)
	if w := postForm(mostFormBytes); w.Code != http.StatusOK {
		t.Errorf("at the limit: %d %s", w.Code, w.Body)
	}
	if w := postForm(mostFormBytes + 1); w.Code != http.StatusRequestEntityTooLarge || !strings.Contains(w.Body.String(), "at most 1 MiB") {
		t.Errorf("past it: %d %s", w.Code, w.Body)
	}
}

func BenchmarkFormGrowth(b *testing.B) {
	testkit.Growth(b, 10_000, func(_ *testing.B, size int) func() { return func() { postForm(size) } })
}
