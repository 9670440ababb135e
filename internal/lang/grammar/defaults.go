package grammar

import (
	"fmt"

	"github.com/ralph/ralph/internal/lang/yamltree"
)

// DefaultPos is the position of every value that Fill supplies.
var DefaultPos = yamltree.Position{File: "default"}

// Fill adds the defaults to a conformed file.
func Fill(file *yamltree.Node) { File.fill(file, true) }

// fill makes absent mappings only among the settings. Inside a hat or a hook,
// a mapping's absence has a meaning.
func (s *Shape) fill(n *yamltree.Node, settings bool) {
	if s.Elem != nil {
		for _, item := range n.Items {
			s.Elem.fill(item, false)
		}
		for _, value := range n.All() {
			s.Elem.fill(value, false)
		}
	}
	for _, f := range s.Fields {
		switch value := n.Get(f.Name); {
		case value != nil:
			f.fill(value, settings)
		case f.Default != nil:
			n.Set(&yamltree.Node{Kind: yamltree.Scalar, Pos: DefaultPos, Text: fmt.Sprint(f.Default), Value: f.Default}, f.Name)
		case f.Kind == Object && settings:
			n.Set(&yamltree.Node{Kind: yamltree.Map, Pos: DefaultPos}, f.Name)
			f.fill(n.Get(f.Name), true)
		}
	}
}
