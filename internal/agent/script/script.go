// Package script is an agent with no model behind it: it plays turns from a
// YAML file, for the demo and for tests of workflows.
//
//	builder:
//	  - write: {main.go: "package main\n"}
//	    run: go vet ./...
//	    emit: build.done
//	  - prompt: does not compile    # a case, taken before the plain turns
//	    say: I give up.
//
// It keeps no state. The environment says which turn to play.
package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// anyHat is the entry for hats that have none of their own.
const anyHat = "*"

// A Script holds the turns of each hat.
type Script struct {
	path string
	hats map[string][]scene
}

// A scene is a list of turns, and the occasions that it is for.
type scene struct {
	item   *string
	prompt string
	turns  []turn
}

type turn []step

// A step is one thing that a turn does. An error fails the turn.
type step func(*player) error

// A Cue says which turn to play.
type Cue struct {
	Hat       string
	Item      string
	Iteration int
	// Turn counts this hat's turns for this item, from 1.
	Turn   int
	Prompt string
}

func (s scene) suits(cue Cue) bool {
	return (s.item == nil || *s.item == cue.Item) && strings.Contains(cue.Prompt, s.prompt)
}

// find picks from the first scene that suits. A scene's last turn repeats.
func (s *Script) find(cue Cue) (turn, error) {
	for _, scene := range slices.Concat(s.hats[cue.Hat], s.hats[anyHat]) {
		if scene.suits(cue) {
			return scene.turns[min(max(cue.Turn, 1), len(scene.turns))-1], nil
		}
	}
	if _, known := s.hats[cue.Hat]; known {
		return nil, fmt.Errorf("%s: no case of hat %q suits item %q and this prompt: add a turn without `item` or `prompt`", s.path, cue.Hat, cue.Item)
	}
	return nil, fmt.Errorf("%s has no turns for hat %q, only for %s: add some, under its name or under %q",
		s.path, cue.Hat, strings.Join(slices.Sorted(maps.Keys(s.hats)), ", "), anyHat)
}
