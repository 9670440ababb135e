package grammar

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/lang/template"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/duration"
	"github.com/ralph/ralph/internal/text/phrase"
)

func (c *checker) scalar(n *yamltree.Node, s *Shape, path string) {
	if s.Kind == Prose && n.Kind == yamltree.Map && len(n.Entries) == 1 && n.Entries[0].Value.Kind == yamltree.Scalar {
		// A sentence with a colon in it, left unquoted.
		*n = *yamltree.String(n.Entries[0].Key.Text+": "+n.Entries[0].Value.Text, n.Pos)
	}
	if s.Kind == Topic && len(n.Items) == 1 { // as in default_publishes: [build.done]
		*n = *n.Items[0]
	}
	if n.Kind != yamltree.Scalar {
		c.reject(n, "%s must be %s, not %s", path, s.Kind, describe(n))
		return
	}
	n.Value = n.Text
	if s.Kind != Prose && strings.Contains(n.Text, template.Open) && c.expression(n, s, path) {
		return
	}
	switch s.Kind {
	case Bool:
		c.boolean(n, path)
	case Int, Number, Duration:
		c.number(n, s, path)
	case Topic, Pattern:
		c.topic(n, s, path)
	default:
		c.choice(n, s, path)
	}
}

// expression judges text with ${{ in it, and reports whether that settles it.
func (c *checker) expression(n *yamltree.Node, s *Shape, path string) bool {
	switch {
	case c.strict && !s.Template:
		c.reject(n, "%s takes no ${{ }}; write the value itself", path)
	case !c.strict && s.Template && s.Kind != String:
		c.reject(n, "%s has ${{ }}, which works only in a file with `version: 1`", path)
	default:
		return c.strict
	}
	return true
}

func (c *checker) boolean(n *yamltree.Node, path string) {
	value, ok := truth(n.Text)
	n.Value = value
	if !ok {
		c.reject(n, "%s must be true or false, not %s", path, describe(n))
	}
}

func truth(text string) (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

func (c *checker) number(n *yamltree.Node, s *Shape, path string) {
	value, ok := s.Kind.number(n.Text)
	switch {
	case !ok:
		c.reject(n, "%s must be %s, not %s", path, s.Kind, describe(n))
	case s.Positive && value <= 0:
		c.reject(n, "%s must be above 0, not %s", path, n.Text)
	case value < 0 && !s.Signed || math.Abs(value) > MaxNumber:
		c.reject(n, "%s must be from 0 to %d, not %s", path, MaxNumber, n.Text)
	case s.Kind == Int:
		n.Value = int(value)
	default:
		n.Value = value
	}
}

func (k Kind) number(text string) (value float64, ok bool) {
	if k == Duration {
		return duration.Seconds(text)
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(text), "_", ""), 64)
	return value, err == nil && !math.IsNaN(value) && (k != Int || value == math.Trunc(value))
}

func (c *checker) topic(n *yamltree.Node, s *Shape, path string) {
	*n = *yamltree.String(strings.TrimSpace(n.Text), n.Pos)
	segments := strings.Split(n.Text, ".")
	switch {
	case n.Text == "":
		c.reject(n, "%s must not be blank", path)
	case s.Kind == Topic && slices.Contains(segments, "*"):
		c.reject(n, "%s must be one topic, not the pattern %q", path, n.Text)
	case s.Kind == Pattern && slices.ContainsFunc(segments, func(part string) bool { return part != "*" && strings.Contains(part, "*") }):
		c.report(n, !c.strict, "value", "* in %q matches only itself; as a wildcard it is a whole segment, as in \"a.*\"", n.Text)
	}
}

func (c *checker) choice(n *yamltree.Node, s *Shape, path string) {
	if s.Enum == nil {
		return
	}
	if word := strings.ToLower(strings.TrimSpace(n.Text)); slices.Contains(s.Enum, word) {
		*n = *yamltree.String(word, n.Pos)
		return
	}
	c.reject(n, "%s cannot be %q; %s", path, n.Text, phrase.Hint(n.Text, s.Enum))
}

func describe(n *yamltree.Node) string {
	switch n.Kind {
	case yamltree.Scalar:
		return fmt.Sprintf("%.40q", n.Text)
	case yamltree.List:
		return "a list"
	case yamltree.Map:
		return "a mapping"
	}
	return "nothing"
}

// String names the kind as a message would.
func (k Kind) String() string {
	return [...]string{
		Anything: "any value", Prose: "text", String: "text", Topic: "a topic", Pattern: "a topic",
		Expression: "an expression", Command: "text or a list", Bool: "true or false",
		Int: "a whole number", Number: "a number", Duration: duration.Forms, List: "a list", Map: "a mapping", Object: "a mapping",
		HatID: "a hat's id", Step: "a mapping", HatKeys: "a mapping",
	}[k]
}
