package testreport

import (
	"slices"
	"strings"
	"testing"
)

// FuzzOutputCannotHideAFailure holds that, whatever else was printed, a test that has failed is not read as passing.
func FuzzOutputCannotHideAFailure(f *testing.F) {
	f.Add(`{"Action":"run","Package":"p","Test":"A/b"}` + "\npanic: a\ngoroutine 1\n" + `{"Action":"pass","Package":"p","Test":"A/b"}`)
	f.Add("     Running unittests src/lib.rs (t/a-12)\nrunning 1 test\ntest a::b ... ok\nfailures:\n---- lost stdout ----")
	f.Fuzz(func(t *testing.T, noise string) {
		for failure, read := range map[string]func(*testRun) (Results, error){
			`{"Action":"run","Test":"lost"}` + "\n" + `{"Action":"fail","Test":"lost"}`: readGo,
			"running 1 test\ntest lost ... FAILED":                                      readCargo,
		} {
			results, err := read(&testRun{output: strings.Join([]string{noise, failure, noise}, "\n")})
			if err != nil || !slices.ContainsFunc(results.Tests, func(t Test) bool { return t.Path[0] == "lost" && t.Status == Failed }) {
				t.Fatalf("got %+v, %v", results, err)
			}
		}
	})
}
