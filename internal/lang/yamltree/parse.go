package yamltree

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"gopkg.in/yaml.v3"
)

// The limits on one document, all far above real use.
const (
	MaxBytes = 4 << 20
	maxDepth = 100
	// The next two count every use of an alias anew.
	maxValues        = 200_000
	maxExpandedBytes = 4 * MaxBytes
)

// An Error says why a text cannot be read.
type Error struct {
	Pos     Position
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Pos.File, e.Pos.Line, e.Message) }

// Parse reads one YAML document. An empty one is a Null node. Its error is
// always an *Error.
func Parse(file, text string) (*Node, error) {
	start := Position{File: file, Line: 1, Column: 1}
	if len(text) > MaxBytes {
		return nil, &Error{start, fmt.Sprintf("the file is over the limit of %d MiB", MaxBytes>>20)}
	}
	documents, err := decode(text)
	if err != nil {
		return nil, SyntaxError(file, text, err)
	}
	r := reader{file: file}
	switch len(documents) {
	case 0:
		return &Node{Pos: start}, nil
	case 1:
		return r.read(documents[0], 0)
	}
	return nil, r.fail(documents[1], "a second YAML document starts here; remove the --- above it")
}

// ParseMapping is Parse for a file that must hold a mapping. With the error for
// one that holds something else, it still gives the value.
func ParseMapping(file, text string) (*Node, *Error) {
	root, err := Parse(file, text)
	if fault, ok := errors.AsType[*Error](err); ok {
		return nil, fault
	}
	switch root.Kind {
	case Map:
		return root, nil
	case Null:
		return root, &Error{root.Pos, "the file is empty; write its settings, or {} for none"}
	}
	return root, &Error{root.Pos, "the file must be a YAML mapping, with lines such as `key: value`"}
}

// decode returns the documents that are not empty, and stops at the second.
func decode(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); len(documents) < 2; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Tag != "!!null" {
			documents = append(documents, root)
		}
	}
	return documents, nil
}

type reader struct {
	file          string
	values, bytes int
}

func (r *reader) position(y *yaml.Node) Position {
	return Position{File: r.file, Line: y.Line, Column: y.Column}
}

func (r *reader) fail(y *yaml.Node, format string, args ...any) error {
	return &Error{r.position(y), fmt.Sprintf(format, args...)}
}

func (r *reader) read(y *yaml.Node, depth int) (*Node, error) {
	if err := r.spend(y, depth); err != nil {
		return nil, err
	}
	n := &Node{Pos: r.position(y)}
	switch y.Kind {
	case yaml.AliasNode:
		return r.read(y.Alias, depth)
	case yaml.MappingNode:
		n.Kind = Map
		return n, r.readEntries(n, y, depth+1)
	case yaml.SequenceNode:
		n.Kind = List
		return n, r.readItems(n, y, depth+1)
	}
	if y.Tag != "!!null" {
		n.Kind, n.Text, n.Value = Scalar, y.Value, scalarValue(y)
	}
	return n, nil
}

func (r *reader) spend(y *yaml.Node, depth int) error {
	r.values++
	r.bytes += len(y.Value)
	switch {
	case depth > maxDepth:
		return r.fail(y, "values nest past the limit of %d levels; does an alias contain itself?", maxDepth)
	case r.values > maxValues || r.bytes > maxExpandedBytes:
		return r.fail(y, "with its aliases expanded, the file is over the limit of %d values or %d MiB", maxValues, maxExpandedBytes>>20)
	}
	return nil
}

// scalarValue keeps as text whatever JSON has no type for, such as a date.
func scalarValue(y *yaml.Node) any {
	var value any
	if y.Tag == "!!str" || y.Decode(&value) != nil {
		return y.Value
	}
	switch v := value.(type) {
	case bool, int:
		return v
	case float64:
		if !math.IsInf(v, 0) && !math.IsNaN(v) {
			return v
		}
	}
	return y.Value
}

func (r *reader) readItems(n *Node, y *yaml.Node, depth int) error {
	for _, child := range y.Content {
		item, err := r.read(child, depth)
		if err != nil {
			return err
		}
		n.Items = append(n.Items, item)
	}
	return nil
}

func (r *reader) readEntries(n *Node, y *yaml.Node, depth int) error {
	var flat Node
	if err := r.readItems(&flat, y, depth); err != nil {
		return err
	}
	lines, err := r.ownKeys(y, flat.Items)
	if err != nil {
		return err
	}
	for i := 0; i < len(flat.Items); i += 2 {
		if y.Content[i].Tag != "!!merge" {
			n.Entries = append(n.Entries, Entry{flat.Items[i], flat.Items[i+1]})
		} else if !inherit(n, flat.Items[i+1], lines) {
			return r.fail(y.Content[i], "<< takes a mapping or a list of mappings")
		}
	}
	return nil
}

// ownKeys gives the line of each key that the mapping itself writes.
func (r *reader) ownKeys(y *yaml.Node, flat []*Node) (map[string]int, error) {
	lines := map[string]int{}
	for i := 0; i < len(flat); i += 2 {
		key, written := flat[i], y.Content[i]
		if key.Kind != Scalar {
			return nil, r.fail(written, "a key must be plain text; quote a value that has { or [ in it")
		}
		if line, twice := lines[key.Text]; twice && written.Tag != "!!merge" {
			return nil, r.fail(written, "key %q is already set on line %d; keep one", key.Text, line)
		}
		lines[key.Text] = written.Line
	}
	return lines, nil
}

// inherit adds the entries of a `<<` value whose keys are not yet taken.
func inherit(n, from *Node, taken map[string]int) bool {
	for _, item := range from.Items {
		if !inherit(n, item, taken) {
			return false
		}
	}
	for _, e := range from.Entries {
		if _, ok := taken[e.Key.Text]; !ok {
			taken[e.Key.Text] = e.Key.Pos.Line
			n.Entries = append(n.Entries, e)
		}
	}
	return from.Kind == Map || from.Kind == List
}
