package forgetest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

type complaints struct {
	testing.TB
	said string
}

func (c *complaints) Errorf(format string, args ...any) { c.said += fmt.Sprintf(format, args...) }

func TestDeparturesFromTheDescriptionAreCaught(t *testing.T) {
	NeedDescription(t)
	const request, reply = `{"head": "b", "base": "main"}`, `{"number": 1}`
	for _, c := range []struct {
		query, request, reply string
		status                int
		want                  string
	}{
		{"", request, reply, 201, ""},
		{"?draft=1", request, reply, 201, "no parameter draft"},
		{"", `{"head": "b"}`, reply, 201, `"base" is missing`},
		{"", `{"head": "b", "base": "main", "wip": true}`, reply, 201, `"wip" is unsupported`},
		{"", request, `{"index": 1}`, 201, `"index" is unsupported`},
		{"", request, `{"number": "1"}`, 201, "must be an integer"},
		{"", request, reply, 200, "status is not supported"},
	} {
		heard := &complaints{TB: t}
		r := httptest.NewRequest(http.MethodPost, "/"+c.query, strings.NewReader(c.request))
		r.Header.Set("Content-Type", "application/json")
		r.SetPathValue("owner", "o")
		r.SetPathValue("repo", "r")
		described(heard, r.Method, repoPath+"/pulls", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.reply)
		})).ServeHTTP(httptest.NewRecorder(), r)
		if !strings.Contains(heard.said, c.want) || c.want == "" && heard.said != "" {
			t.Errorf("%+v: the complaint is %q", c, heard.said)
		}
	}
}
