package template

import (
	"testing"
)

// FuzzSplit holds that no text is lost, and that each expression is one by itself too.
func FuzzSplit(f *testing.F) {
	f.Add("a ${{ {'}}': \"\\\"\"} }} $${{ b }} ${{ `\\` }} ${{ open")
	f.Fuzz(func(t *testing.T, text string) {
		pieces, unclosed := Split(text)
		joined := ""
		for _, p := range pieces {
			joined += p.Written
			if alone, ok := Whole(p.Written); ok != p.Expression || ok && alone != p {
				t.Fatalf("%+v is %+v by itself", p, alone)
			}
		}
		if joined+unclosed != text {
			t.Fatalf("got %+v and %q", pieces, unclosed)
		}
	})
}
