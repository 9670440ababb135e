// Package yamltree reads YAML into a plain tree that remembers where each
// value was written. Aliases and `<<` merges are resolved, within limits.
package yamltree

import (
	"iter"
	"math"
	"slices"
	"time"
)

// A Kind is the form of a node.
type Kind int

// The kinds of node.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// A Position is a place in a file. Lines and columns count from 1. A value
// from no file has line 0, and File says where it came from.
type Position struct {
	File   string
	Line   int
	Column int
	// Use is set in a part, which may be used in many places.
	Use *Use
}

// A Use is the entry of a file that a part was put in place of.
type Use struct {
	Key string
	Pos Position
}

// A Node is one value. The methods that read it treat nil as absent.
type Node struct {
	Kind Kind
	Pos  Position
	// Text is a scalar as written; Value is the string, bool, int or float64
	// that it stands for.
	Text    string
	Value   any
	Items   []*Node
	Entries []Entry
}

// An Entry is a key of a mapping and its value.
type Entry struct{ Key, Value *Node }

// String returns a scalar node that holds text.
func String(text string, pos Position) *Node {
	return &Node{Kind: Scalar, Pos: pos, Text: text, Value: text}
}

// Clone copies a tree.
func (n *Node) Clone() *Node {
	clone := *n
	clone.Items, clone.Entries = nil, nil
	for _, item := range n.Items {
		clone.Items = append(clone.Items, item.Clone())
	}
	for key, value := range n.All() {
		clone.Entries = append(clone.Entries, Entry{key.Clone(), value.Clone()})
	}
	return &clone
}

// Visit calls a function on every node of a tree, the keys too.
func (n *Node) Visit(visit func(*Node)) {
	visit(n)
	for _, item := range n.Items {
		item.Visit(visit)
	}
	for key, value := range n.All() {
		visit(key)
		value.Visit(visit)
	}
}

// Entry finds a key of a mapping. The result is empty if there is none.
func (n *Node) Entry(key string) Entry {
	if i := n.index(key); i >= 0 {
		return n.Entries[i]
	}
	return Entry{}
}

func (n *Node) index(key string) int {
	if n == nil {
		return -1
	}
	return slices.IndexFunc(n.Entries, func(e Entry) bool { return e.Key.Text == key })
}

// Get follows a path of keys, and returns nil if it leads nowhere.
func (n *Node) Get(path ...string) *Node {
	for _, key := range path {
		n = n.Entry(key).Value
	}
	return n
}

// Put adds an entry, or replaces the one with the same key where it stands.
func (n *Node) Put(e Entry) {
	if i := n.index(e.Key.Text); i >= 0 {
		n.Entries[i] = e
		return
	}
	n.Entries = append(n.Entries, e)
}

// Set stores a value at a path, making the mappings on the way.
func (n *Node) Set(value *Node, path ...string) {
	key := String(path[0], value.Pos)
	if len(path) == 1 {
		n.Put(Entry{key, value})
		return
	}
	if child := n.Get(key.Text); child == nil || child.Kind != Map {
		n.Put(Entry{key, &Node{Kind: Map, Pos: value.Pos}})
	}
	n.Get(key.Text).Set(value, path[1:]...)
}

// Delete removes a key, if it is there.
func (n *Node) Delete(key string) {
	if i := n.index(key); i >= 0 {
		n.Entries = slices.Delete(n.Entries, i, i+1)
	}
}

// Merge lays another mapping over n. Mappings merge; all else replaces.
func (n *Node) Merge(over *Node) {
	for _, e := range over.Entries {
		if under := n.Get(e.Key.Text); under != nil && under.Kind == Map && e.Value.Kind == Map {
			under.Merge(e.Value)
		} else {
			n.Put(e)
		}
	}
}

// All yields the keys of a mapping with their values, in file order.
func (n *Node) All() iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		if n == nil {
			return
		}
		for _, e := range n.Entries {
			if !yield(e.Key, e.Value) {
				return
			}
		}
	}
}

// Keys returns the keys of a mapping, in file order.
func (n *Node) Keys() []string {
	var keys []string
	for key := range n.All() {
		keys = append(keys, key.Text)
	}
	return keys
}

// List returns the items of a list.
func (n *Node) List() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Str returns the text of a scalar.
func (n *Node) Str() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Strings returns the texts of a list. It is nil only for an absent list.
func (n *Node) Strings() []string {
	if n == nil {
		return nil
	}
	texts := make([]string, len(n.Items))
	for i, item := range n.Items {
		texts[i] = item.Text
	}
	return texts
}

// Bool reports whether the node is the value true.
func (n *Node) Bool() bool { return n != nil && n.Value == true }

// Float returns the value of a number, else 0.
func (n *Node) Float() float64 {
	switch v := n.Data().(type) {
	case int:
		return float64(v)
	case float64:
		return v
	}
	return 0
}

// Int returns the value of a number, rounded, else 0.
func (n *Node) Int() int { return int(math.Round(n.Float())) }

// Duration returns the value of a number of seconds, else 0.
func (n *Node) Duration() time.Duration { return time.Duration(n.Float() * float64(time.Second)) }

// Data returns the node as a JSON value.
func (n *Node) Data() any {
	switch {
	case n == nil:
		return nil
	case n.Kind == List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Data()
		}
		return items
	case n.Kind == Map:
		fields := make(map[string]any, len(n.Entries))
		for key, value := range n.All() {
			fields[key.Text] = value.Data()
		}
		return fields
	}
	return n.Value
}
