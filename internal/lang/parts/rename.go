package parts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/parser/lexer"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/template"
	"github.com/ralph/ralph/internal/text/phrase"
)

// ownTopics end the topics that are named after a hat.
var ownTopics = []string{".failed", ".exhausted", ".done"}

// rename applies an entry's `ids` and `topics` to the part that it uses.
func (s *scope) rename(part flat, entry *node) {
	if entry.Get("ids") == nil && entry.Get("topics") == nil {
		return
	}
	ids := s.newNames(entry, "ids", "hat", part.Get("hats").Keys())
	topics := s.newNames(entry, "topics", "topic", s.topicsOf(part))
	for old := range entry.Get("topics").All() {
		if hat, ending, _ := strings.Cut(s.name(old.Text), "."); part.Get("hats", hat) != nil && (ending == "failed" || ending == "exhausted") {
			s.errorf(old, "value", "ralph names %s after its hat; rename the hat with `ids`", old.Text)
		}
	}
	for old, id := range ids {
		for _, ending := range ownTopics {
			if topics[old+ending] == "" {
				topics[old+ending] = id + ending
			}
		}
	}
	rewrite(part.node, grammar.Part, func(n *node, shape *grammar.Shape) *node {
		switch {
		case !s.wrote(n):
		case shape.Kind == grammar.HatID && ids[n.Text] != "":
			setText(n, ids[n.Text])
		case isTopic(shape) && topics[n.Text] != "":
			setText(n, topics[n.Text])
		case isBare(n, shape):
			setText(n, renameStrings(n.Text, topics))
		case shape.Template || shape.Kind == grammar.Expression:
			setText(n, replaceExpressions(n.Text, func(piece template.Piece) string {
				return template.Open + renameStrings(piece.Text, topics) + template.Close
			}))
		}
		return n
	})
}

// newNames reads an entry's `ids` or `topics`.
func (s *scope) newNames(entry *node, key, noun string, known []string) map[string]string {
	names := map[string]string{}
	for old, name := range entry.Get(key).All() {
		if meant := s.name(old.Text); slices.Contains(known, meant) {
			names[meant] = name.Text
		} else if s.whole {
			s.errorf(old, "unknown-"+noun, "%s has no %s %q; %s", entry.Get("use").Text, noun, old.Text, phrase.Hint(meant, known))
		}
	}
	return names
}

func renameStrings(source string, names map[string]string) string {
	return replaceTokens(source, func(tokens []lexer.Token, at int) (string, int) {
		if name := names[tokens[at].Value]; name != "" && tokens[at].Kind == lexer.String {
			return strconv.Quote(name), 1
		}
		return "", 0
	})
}

// wrote reports whether a value is the part's own, or that of a part within it.
// What its user handed in is not.
func (s *scope) wrote(n *node) bool {
	for use := n.Pos.Use; use != nil; use = use.Pos.Use {
		if use == s.use {
			return true
		}
	}
	return false
}

// topicsOf lists the topics that a part's hats name, or that are named after them.
func (s *scope) topicsOf(part flat) (topics []string) {
	rewrite(part.Get("hats"), grammar.Part.Field("hats"), func(n *node, shape *grammar.Shape) *node {
		if isTopic(shape) {
			topics = append(topics, n.Text)
		}
		return n
	})
	for _, id := range part.Get("hats").Keys() {
		topics = append(topics, id+".failed", id+".exhausted")
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}

func isTopic(shape *grammar.Shape) bool {
	return shape.Kind == grammar.Topic || shape.Kind == grammar.Pattern
}
