// Package grammar describes every key of a workflow file, once. The loader
// checks files against it, and the JSON Schema and the reference tables of the
// manual are generated from it.
package grammar

import (
	"slices"
	"strings"
)

// A Kind is a type of value.
type Kind int

// The kinds of value.
const (
	Anything Kind = iota
	Prose         // text in which ${{ means nothing
	String
	Topic
	Pattern
	Expression // a bare expression, or a constant
	Command    // shell text, or a list of words
	Bool
	Int
	Number
	Duration // seconds, or a time with units; it loads as a Number of seconds
	List
	Map    // any keys, each holding an Elem
	Object // the keys in Fields
	HatID
	// These two name the shape Hat, which cannot hold itself.
	Step    // a whole hat
	HatKeys // some keys of a hat
)

// A Shape says what one place in a file may hold.
type Shape struct {
	// Name is the key. For a Map's Elem it is a placeholder, such as ID.
	Name string
	Kind Kind
	Doc  string
	// Default is nil if there is none.
	Default  any
	Required bool
	// Template allows ${{ }} in a version 1 file.
	Template bool
	// FromFile lets {file: PATH} stand for the text of that file.
	FromFile bool
	// Paragraphs lets a String be written as a list of texts.
	Paragraphs bool
	// Versioned marks a key that only a version 1 file has.
	Versioned bool
	// KeyKind is Topic or HatID for a Map whose keys are such names.
	KeyKind Kind
	// Enum lists the values of a String, or the keys of a Map.
	Enum []string
	// A number is at least 0, unless it is Positive or Signed.
	Positive, Signed bool

	Elem   *Shape
	Fields []*Shape
	// Short names the field that a value stands for when it is no mapping.
	Short string
	// Separator splits a List that is written as one text: Commas or Spaces.
	Separator string
	// Explicit refuses a key with nothing after its colon, as too unclear.
	Explicit bool
	// Listable lets a Map be written as a list of its keys.
	Listable bool
	// Closed makes an unknown key an error even in an unversioned file.
	Closed bool
	// Lenient makes every fault within the key a warning.
	Lenient bool

	// SameAs makes this key another spelling of a sibling, or of a dotted path.
	SameAs string
	// Guesses are names that people try for this key. They only steer the hint.
	Guesses []string
	// Ignored marks a key of ralph-orchestrator that loads with a warning, and
	// Refused one that does not load. Doc then says what to use.
	Ignored, Refused bool
}

// The separators of a List.
const (
	Commas = ","
	Spaces = " "
)

// MaxNumber bounds every number, so that any count of seconds fits a Duration.
const MaxNumber = 9_000_000_000

// Field returns the shape of an Object's key, or nil.
func (s *Shape) Field(name string) *Shape {
	if i := slices.IndexFunc(s.Fields, func(f *Shape) bool { return f.Name == name }); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

// Like returns the key that name is but for its letter case, _ and -, or nil.
func (s *Shape) Like(name string) *Shape {
	name = joiners.Replace(name)
	if i := slices.IndexFunc(s.Fields, func(f *Shape) bool { return strings.EqualFold(joiners.Replace(f.Name), name) }); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

var joiners = strings.NewReplacer("_", "", "-", "")

// Current reports whether the key is one to recommend.
func (s *Shape) Current() bool { return s.SameAs == "" && !s.Ignored && !s.Refused }

// Names lists the keys of an Object that are worth recommending.
func (s *Shape) Names() []string {
	var current []string
	for _, f := range s.Fields {
		if f.Current() {
			current = append(current, f.Name)
		}
	}
	return current
}

func key(name string, kind Kind, doc string) *Shape {
	return &Shape{Name: name, Kind: kind, Doc: doc}
}

func oneOf(name, doc string, values ...string) *Shape {
	return &Shape{Name: name, Kind: String, Doc: doc, Enum: values}
}

func list(name string, of Kind, doc string) *Shape { return listOf(name, doc, &Shape{Kind: of}) }

// names is a list that may be written with commas.
func names(name string, of Kind, doc string) *Shape { return list(name, of, doc).split(Commas) }

// words is a list that may be written with spaces.
func words(name, doc string) *Shape { return list(name, String, doc).split(Spaces) }

func listOf(name, doc string, elem *Shape) *Shape {
	return &Shape{Name: name, Kind: List, Doc: doc, Elem: elem}
}

func mapOf(name, doc string, elem *Shape) *Shape {
	return &Shape{Name: name, Kind: Map, Doc: doc, Elem: elem}
}

func object(name, doc string, fields ...*Shape) *Shape {
	return &Shape{Name: name, Kind: Object, Doc: doc, Fields: fields}
}

func alias(name string, kind Kind, target string) *Shape {
	return key(name, kind, "").sameAs(target)
}

func ignored(name, advice string) *Shape { return &Shape{Name: name, Doc: advice, Ignored: true} }
func refused(name, advice string) *Shape { return &Shape{Name: name, Doc: advice, Refused: true} }

func (s *Shape) or(value any) *Shape            { s.Default = value; return s }
func (s *Shape) required() *Shape               { s.Required = true; return s }
func (s *Shape) positive() *Shape               { s.Positive = true; return s }
func (s *Shape) short(field string) *Shape      { s.Short = field; return s }
func (s *Shape) listable() *Shape               { s.Listable = true; return s }
func (s *Shape) explicit() *Shape               { s.Explicit = true; return s }
func (s *Shape) split(at string) *Shape         { s.Separator = at; return s }
func (s *Shape) closed() *Shape                 { s.Closed = true; return s }
func (s *Shape) lenient() *Shape                { s.Lenient = true; return s }
func (s *Shape) keys(k ...string) *Shape        { s.Enum = k; return s }
func (s *Shape) keyed(by Kind) *Shape           { s.KeyKind = by; return s }
func (s *Shape) versioned() *Shape              { s.Versioned = true; return s }
func (s *Shape) paragraphs() *Shape             { s.Paragraphs = true; return s }
func (s *Shape) guessed(names ...string) *Shape { s.Guesses = names; return s }

func (s *Shape) sameAs(target string) *Shape {
	s.SameAs, s.Doc = target, "The same as `"+target+"`."
	return s
}

func (s *Shape) template() *Shape {
	s.Template = true
	if s.Elem != nil {
		s.Elem.Template = true
	}
	return s
}

func (s *Shape) fromFile() *Shape {
	s.FromFile = true
	if s.Elem != nil {
		s.Elem.FromFile = true
	}
	return s
}
