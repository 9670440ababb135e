package tend

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/plain"
)

// mostIssueBytes is four times what GitHub lets an issue hold.
const mostIssueBytes = 1 << 20

// Vouched returns an issue as it stood when somebody with write access gave it a label.
func Vouched(ctx context.Context, f forge.Forge, number int, label string) (forge.Issue, error) {
	labelling, err := f.AsLabelled(ctx, number, label)
	if err != nil {
		return forge.Issue{}, err
	}
	if writer, err := f.MayWrite(ctx, labelling.By); err != nil {
		return forge.Issue{}, err
	} else if !writer {
		return forge.Issue{}, fmt.Errorf("it was labelled by %s, who has no write access; read it, then take the label off and put it on yourself", labelling.By)
	}
	return labelling.Issue, nil
}

// SpecOf returns an issue as a Markdown file.
func SpecOf(issue forge.Issue) (string, error) {
	switch {
	case !issue.Open:
		return "", errors.New("it is closed; open it again first")
	case len(issue.Body) > mostIssueBytes:
		return "", fmt.Errorf("it is longer than %d MiB; put its text in a file, and add that", mostIssueBytes>>20)
	}
	body := visible(files.WithLF(issue.Body))
	return strings.TrimSpace("# "+strings.Join(strings.Fields(plain.Text(issue.Title)), " ")+"\n\n"+body) + "\n", nil
}

var htmlComment = lazy.Compile(`(?s)<!--.*?(-->|\z)`)

// visible leaves out HTML comments, which the person who vouched for a text, or quoted it, was not shown.
func visible(markdown string) string {
	var spans [][2]int
	note := func(segments *text.Segments) {
		if n := segments.Len(); n > 0 {
			spans = append(spans, [2]int{segments.At(0).Start, segments.At(n - 1).Stop})
		}
	}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader([]byte(markdown))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if block, ok := node.(*ast.HTMLBlock); ok && entering {
			note(block.Lines())
			if block.HasClosure() {
				spans[len(spans)-1][1] = block.ClosureLine.Stop
			}
		} else if inline, ok := node.(*ast.RawHTML); ok && entering {
			note(inline.Segments)
		}
		return ast.WalkContinue, nil
	})
	var shown strings.Builder
	at := 0
	for _, span := range spans {
		shown.WriteString(markdown[at:span[0]] + htmlComment().ReplaceAllString(markdown[span[0]:span[1]], ""))
		at = span[1]
	}
	return shown.String() + markdown[at:]
}
