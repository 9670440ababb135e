package grammar

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/phrase"
)

// Resolve splits a dotted key into its path and finds its shape. The keys of
// a Map, such as topics and models, may have dots of their own.
func Resolve(dotted string) ([]string, *Shape, error) {
	return File.resolve(nil, strings.Split(dotted, "."))
}

func (s *Shape) resolve(path, rest []string) ([]string, *Shape, error) {
	switch {
	case len(rest) == 0:
		return path, s, nil
	case s.Kind == Map:
		n := s.Elem.nameLength(rest)
		return s.Elem.resolve(append(path, strings.Join(rest[:n], ".")), rest[n:])
	case s.Kind != Object:
		return nil, nil, fmt.Errorf("%s has no keys; set it whole", strings.Join(path, "."))
	}
	f := s.Field(rest[0])
	switch {
	case f == nil:
		return nil, nil, fmt.Errorf("unknown key %q; %s", strings.Join(append(path, rest[0]), "."), s.hint(rest[0]))
	case f.SameAs != "":
		return s.resolve(path, append(strings.Split(f.SameAs, "."), rest[1:]...))
	case f.Ignored || f.Refused:
		return nil, nil, fmt.Errorf("%q has no effect; %s", f.Name, f.Doc)
	}
	return f.resolve(append(path, f.Name), rest[1:])
}

// nameLength counts the segments of an entry's name: those before one of its
// keys, or before what looks like a misspelt one.
func (s *Shape) nameLength(segments []string) int {
	for n := 1; n < len(segments); n++ {
		last := n == len(segments)-1
		if s.Field(segments[n]) != nil || last && (s == Hat || phrase.Nearest(segments[n], s.Names()) != "") {
			return n
		}
	}
	return len(segments)
}

// hint is the cure for an unknown key of an Object.
func (s *Shape) hint(name string) string {
	for _, f := range s.Fields {
		if slices.Contains(f.Guesses, name) {
			return fmt.Sprintf("did you mean %q?", f.Name)
		}
	}
	hint, home := phrase.Hint(name, s.Names()), homeOf(name)
	switch {
	case home == "":
		return hint
	case phrase.Nearest(name, s.Names()) != "":
		return hint + " If not, it belongs at " + home
	}
	return "it belongs at " + home
}

// homeOf gives the shallowest place where a key is valid, or "".
func homeOf(name string) string {
	var homes []string
	File.Walk("", func(path string, f *Shape) {
		if f.Name == name && f.Current() {
			homes = append(homes, path)
		}
	})
	if len(homes) == 0 {
		return ""
	}
	return slices.MinFunc(homes, func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
}

// Walk visits every key below s, with its path.
func (s *Shape) Walk(path string, visit func(path string, f *Shape)) {
	switch s.Kind {
	case List:
		s.Elem.Walk(path+"[]", visit)
	case Map:
		s.Elem.Walk(join(path, s.Elem.Name), visit)
	}
	for _, f := range s.Fields {
		visit(join(path, f.Name), f)
		f.Walk(join(path, f.Name), visit)
	}
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}
