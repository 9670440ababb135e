package report

import (
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

func TestEscapedTextRendersAsItself(t *testing.T) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	pieces := strings.Split("a,é,1., ,\n,\n\n,\r,*,_,__,`,~~,\\,[,],(x),!,<,>,<b>,&,&lt;,#,|,-,:,=,\"", ",")
	untag := strings.NewReplacer("<p>", "", "</p>\n", "", "<code>", "", "</code>", "")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		for source, want := range map[string]string{escape(text): text, code(oneLine(text)): text} {
			var rendered strings.Builder
			if err := markdown.Convert([]byte("x "+source+" x"), &rendered); err != nil {
				t.Fatal(err)
			}
			if got := html.UnescapeString(untag.Replace(rendered.String())); got != "x "+oneLine(want)+" x" {
				t.Fatalf("%q renders as %q", source, rendered.String())
			}
		}
	})
}

func TestAnEventIsListedByItsSummary(t *testing.T) {
	var p page
	p.events(&Report{Events: []Event{
		{Topic: "proof.failed", Payload: `{"summary":"a test fails","output":"pages of it"}`},
		{Topic: "change.made", Payload: `{"reply":"mended"}`},
	}})
	for _, want := range []string{"`proof.failed` a test fails\n", "`change.made` {\"reply\":\"mended\"}\n"} {
		if !strings.Contains(p.String(), want) {
			t.Errorf("no %q in\n%s", want, p.String())
		}
	}
}
