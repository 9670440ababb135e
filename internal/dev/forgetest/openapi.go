package forgetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/ralph/ralph/internal/dev/testkit"
)

// descriptionVar names api.github.com.json, of npm's @octokit/openapi.
const descriptionVar = "RALPH_TEST_OPENAPI"

// NeedDescription skips a test where the fake is not held to GitHub's description.
func NeedDescription(t testing.TB) {
	if os.Getenv(descriptionVar) == "" && !testkit.All() {
		t.Skip(descriptionVar + " is not set")
	}
	testkit.Must(description())
}

// description loads only the paths that the fake serves: the whole takes many seconds.
var description = sync.OnceValues(func() (*openapi3.T, error) {
	raw, err := os.ReadFile(os.Getenv(descriptionVar))
	var whole struct {
		Paths      map[string]json.RawMessage
		Components map[string]map[string]json.RawMessage
	}
	if err != nil || json.Unmarshal(raw, &whole) != nil {
		return nil, fmt.Errorf("%s names no description of an API: %w", descriptionVar, err)
	}
	paths, components := Object{}, map[string]Object{}
	reference := regexp.MustCompile(`"#/components/(\w+)/([^"/]+)"`)
	var take func(part json.RawMessage) any
	take = func(part json.RawMessage) (value any) {
		for _, found := range reference.FindAllStringSubmatch(string(part), -1) {
			kind, name := found[1], found[2]
			if components[kind] == nil {
				components[kind] = Object{}
			}
			if _, taken := components[kind][name]; !taken {
				components[kind][name] = nil
				components[kind][name] = take(whole.Components[kind][name])
			}
		}
		_ = json.Unmarshal(part, &value)
		return value
	}
	for route := range new(gitHub).routes() {
		_, path, _ := strings.Cut(route, " ")
		paths[repoPath+path] = tighten(take(whole.Paths[repoPath+path]), false)
	}
	tighten(components["schemas"], true)
	return openapi3.NewLoader().LoadFromData(testkit.Must(json.Marshal(Object{"openapi": "3.0.3", "paths": paths, "components": components})))
})

// tighten forbids the fields that a schema does not name, and lets a reply lack any that it does.
func tighten(node any, reply bool) any {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			tighten(item, reply)
		}
	case Object:
		if fields, ok := node["properties"].(Object); ok && len(fields) > 0 && node["additionalProperties"] == nil {
			node["additionalProperties"] = false
		}
		if _, isList := node["required"].([]any); isList && reply {
			delete(node, "required")
		}
		if choices, ok := node["oneOf"]; ok && reply {
			node["anyOf"] = choices // with nothing required, several may fit
			delete(node, "oneOf")
			delete(node, "discriminator")
		}
		for key, value := range node {
			if key != "allOf" { // each of these names only some of the fields
				tighten(value, reply || key == "responses")
			}
		}
	}
	return node
}

// described holds the requests and replies of one operation to its description.
func described(t testing.TB, method, path string, next http.Handler) http.Handler {
	if os.Getenv(descriptionVar) == "" {
		return next
	}
	doc := testkit.Must(description())
	item := doc.Paths.Value(path)
	route := &routers.Route{Spec: doc, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)}
	if route.Operation == nil {
		t.Fatalf("GitHub has no %s %s", method, path)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, requestErr := checkRequest(route, r)
		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)
		// The description lists few of the failures that GitHub has.
		checked := &openapi3filter.ResponseValidationInput{
			RequestValidationInput: request, Status: reply.Code, Header: reply.Header(),
			Options: &openapi3filter.Options{IncludeResponseStatus: reply.Code < http.StatusBadRequest},
		}
		if err := errors.Join(requestErr, openapi3filter.ValidateResponse(r.Context(), checked.SetBodyBytes(reply.Body.Bytes()))); err != nil {
			t.Errorf("%s %s departs from GitHub's description: %.600s", method, r.URL, err)
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	})
}

func checkRequest(route *routers.Route, r *http.Request) (*openapi3filter.RequestValidationInput, error) {
	input := &openapi3filter.RequestValidationInput{Request: r, Route: route, PathParams: map[string]string{}, Options: &openapi3filter.Options{SkipSettingDefaults: true}}
	unknown := r.URL.Query()
	for _, p := range slices.Concat(route.PathItem.Parameters, route.Operation.Parameters) {
		input.PathParams[p.Value.Name] = r.PathValue(p.Value.Name)
		unknown.Del(p.Value.Name)
	}
	if len(unknown) > 0 {
		return input, fmt.Errorf("there is no parameter %s", unknown.Encode())
	}
	return input, openapi3filter.ValidateRequest(r.Context(), input)
}
