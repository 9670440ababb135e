package report

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"html/template"
	"io"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle template.CSS
)

// Template returns that of the page, whose blocks another page may use.
func Template() (*template.Template, error) {
	return template.New("page").Funcs(template.FuncMap{
		"text": abridge, "line": plain.Line, "payload": indented, "join": strings.Join, "named": history.Named,
		"seconds": seconds, "moment": phrase.Moment, "clock": clock, "hash": git.ShortHash, "standing": standing, "fileOf": fileOf,
	}).Parse(pageTemplate)
}

// Style returns the style sheet that those blocks need.
func Style() string { return string(pageStyle) }

// WriteHTML writes the report as one page that loads nothing and runs nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	page, err := Template()
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		*Report
		Style              template.CSS
		Topology, Timeline *Drawing
	}{r, pageStyle, r.topology(), r.timeline()})
}

func indented(p eventloop.Payload) string {
	var text bytes.Buffer
	if strings.HasPrefix(string(p), `"`) || json.Indent(&text, []byte(p), "", "  ") != nil {
		return abridge(p.Text())
	}
	return abridge(text.String())
}

// A Drawing is the shapes of an SVG picture, for the block "drawing", which escapes their text.
type Drawing struct {
	Label         string
	Width, Height float64
	Boxes         []box
	Paths         []stroke
	Texts         []label
}

type box struct {
	X, Y, W, H float64
	Class, Tip string
}

type stroke struct{ D, Class string }

type label struct {
	X, Y        float64
	Class, Text string
}

// charWidth is the advance of the drawings' monospaced font.
const charWidth = 7.3
