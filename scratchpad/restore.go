package scratchpad

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

// Restore brings back the entries and lines that the file held when its bytes
// were before, and has lost since other than by Delete. What was added stays,
// and so does an edit inside an entry. It reports whether it changed the file.
func (m Memories) Restore(before []byte) (restored bool, err error) {
	old := decodeFile(before).text
	if now, err := readFile(string(m)); strings.TrimSpace(old) == "" || err == nil && now.text == old {
		return false, nil
	}
	err = update(string(m), func(text string) (string, error) {
		deleted, err := readFile(m.deletedPath())
		merged := merge(parseDocument(old).without(strings.Fields(deleted.text)), parseDocument(text)).String()
		restored = merged != text
		return merged, err
	})
	return restored && err == nil, err
}

func (m Memories) deletedPath() string { return sibling(string(m), ".deleted") }

func (m Memories) noteDeleted(id string) error {
	return files.AppendLines(m.deletedPath(), []byte(id), 0o644)
}

// merge puts each block that now lacks back after the block that it followed,
// and after whatever was added there under the same heading.
func merge(old, now document) document {
	old = slices.DeleteFunc(old, func(b block) bool { return b.identity() == "" })
	pairs := pairBlocks(old, now)
	lost := make([]document, len(now)+1)
	at := 0
	for i, b := range old {
		if j, ok := pairs.forward[i]; ok {
			at = j + 1
			continue
		}
		if j, ok := pairs.forward[i-1]; ok && strings.HasPrefix(old[i-1].text, now[j].text) {
			now[j].text = old[i-1].text // With the blank lines that it had.
		}
		for at < len(now) && !pairs.taken[at] && !now[at].isHeading() {
			at++
		}
		lost[at] = append(lost[at], b)
	}
	var merged document
	for j, b := range now {
		merged = append(append(merged, lost[j]...), b)
	}
	return append(merged, lost[len(now)]...)
}

func (b *block) identity() string {
	if b.memory != nil {
		return "\x00" + b.memory.ID
	}
	return strings.TrimSpace(b.text)
}

// A pairing says which old block is which new one.
type pairing struct {
	old, now document
	forward  map[int]int
	taken    map[int]bool
}

// pairBlocks follows Heckel's diff: blocks that occur once are anchors, and
// repeated ones, such as code fences, go with the anchor beside them.
func pairBlocks(old, now document) pairing {
	p := pairing{old, now, map[int]int{}, map[int]bool{}}
	oldPlaces, newPlaces := old.places(), now.places()
	for i, b := range old {
		if id := b.identity(); len(oldPlaces[id]) == 1 && len(newPlaces[id]) == 1 {
			p.join(i, newPlaces[id][0])
		}
	}
	for i := range old {
		p.extend(i, 1)
	}
	for i := range slices.Backward(old) {
		p.extend(i, -1)
	}
	for i, b := range old {
		for _, j := range newPlaces[b.identity()] {
			p.join(i, j)
		}
	}
	return p
}

func (p pairing) extend(i, step int) {
	if j, ok := p.forward[i]; ok {
		p.join(i+step, j+step)
	}
}

func (p pairing) join(i, j int) {
	if _, paired := p.forward[i]; paired || p.taken[j] || i < 0 || j < 0 || i >= len(p.old) || j >= len(p.now) {
		return
	}
	if p.old[i].identity() == p.now[j].identity() {
		p.forward[i], p.taken[j] = j, true
	}
}

func (d document) places() map[string][]int {
	places := map[string][]int{}
	for i, b := range d {
		places[b.identity()] = append(places[b.identity()], i)
	}
	return places
}
