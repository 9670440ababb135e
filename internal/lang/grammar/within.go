package grammar

import "github.com/ralph/ralph/internal/lang/yamltree"

// These methods lead through a tree that is not yet conformed.

// For gives the shape that a value stands for, were it a shorthand.
func (s *Shape) For(n *yamltree.Node) *Shape {
	switch {
	case s.Kind == Step, s.Kind == HatKeys:
		return Hat
	case s.Short != "" && n.Kind != yamltree.Map:
		return s.Field(s.Short).For(n)
	case s.Kind == List && n.Kind != yamltree.List:
		return s.Elem.For(n)
	case s.Listable && n.Kind == yamltree.Scalar:
		return s.Key()
	}
	return s
}

// Item gives the shape of a list's items.
func (s *Shape) Item() *Shape {
	switch s.Kind {
	case List:
		return s.Elem
	case Command:
		return args().Elem
	case Expression:
		return &Shape{Template: true}
	}
	return s
}

// Key gives the shape of a mapping's keys.
func (s *Shape) Key() *Shape {
	if s.KeyKind == Anything {
		return &Shape{Kind: Prose}
	}
	return &Shape{Kind: s.KeyKind}
}

// Value gives the shape of what a mapping holds under a key, or nil if it has
// no such key.
func (s *Shape) Value(key string) *Shape {
	switch s.Kind {
	case Object:
		return s.Field(key)
	case Map:
		return s.Elem
	}
	return s.Item()
}
