package scratchpad

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	bytesPerToken = 4
	cutNotice     = "\n[More: ralph tools memory prime]"
)

// Prompt returns the memories as Markdown for an agent, or "" if there are
// none. Hand-typed text is never filtered, and has first call on the budget;
// then come whole entries, newest first. The budget counts tokens of 4 bytes,
// and 0 is no limit.
func (m Memories) Prompt(budget int, filter Filter) (string, error) {
	doc, err := m.read()
	if err != nil {
		return "", err
	}
	picked, err := doc.pick(filter, time.Now())
	if err != nil {
		return "", err
	}
	text := doc.render(picked)
	// Dividing first keeps a huge budget from overflowing.
	if budget <= 0 || len(text)/bytesPerToken < budget || len(text) == budget*bytesPerToken {
		return text, nil
	}
	return doc.fit(picked, budget*bytesPerToken), nil
}

// fit renders what there is room for, and a notice that more exists.
func (d document) fit(picked []int, limit int) string {
	notice := cutNotice
	if limit < 2*len(notice) {
		notice = ""
	}
	room := limit - len(notice)
	var kept []int
	text := d.render(nil)
	for _, at := range picked {
		if len(text)+len(strings.TrimSpace(d[at].text)) > room {
			continue
		}
		if longer := d.render(append(kept, at)); len(longer) <= room {
			kept, text = append(kept, at), longer
		}
	}
	return strings.ToValidUTF8(text[:min(len(text), room)], "") + notice
}

// render gives the free text and the chosen entries, under their headings.
func (d document) render(entries []int) string {
	chosen := make([]bool, len(d))
	for _, at := range entries {
		chosen[at] = true
	}
	var b strings.Builder
	heading := ""
	for i, block := range d {
		switch {
		case block.opens != "":
			heading = block.text
		case chosen[i] || block.isFreeText():
			if !block.isHeading() {
				b.WriteString(heading)
				heading = ""
			}
			b.WriteString(block.text)
		}
	}
	if b.Len() == 0 {
		return ""
	}
	return fileTitle + "\n\n" + strings.TrimRight(readable(b.String()), "\n") + "\n"
}

// pick returns the places of the entries that pass the filter, newest first.
func (d document) pick(filter Filter, now time.Time) ([]int, error) {
	var types []string
	for _, name := range cleanTags(filter.Types) {
		s, err := sectionOfType(name)
		if err != nil {
			return nil, err
		}
		types = append(types, s.memoryType)
	}
	filter.Types, filter.Tags = types, cleanTags(filter.Tags)
	var picked []int
	for i, b := range d {
		if b.memory != nil && filter.passes(b.memory, now) {
			picked = append(picked, i)
		}
	}
	slices.SortStableFunc(picked, func(i, j int) int {
		a, b := d[i].memory, d[j].memory
		return cmp.Or(cmp.Compare(b.Created, a.Created), b.stamp().Compare(a.stamp()))
	})
	return picked, nil
}

func (f Filter) passes(m *Memory, now time.Time) bool {
	hasTag := func(tag string) bool {
		return slices.ContainsFunc(m.Tags, func(own string) bool { return strings.EqualFold(own, tag) })
	}
	searched := strings.ToLower(m.Content + "\n" + strings.Join(m.Tags, "\n"))
	return (len(f.Types) == 0 || slices.Contains(f.Types, m.Type)) &&
		(len(f.Tags) == 0 || slices.ContainsFunc(f.Tags, hasTag)) &&
		(f.Recent <= 0 || m.Created >= now.UTC().AddDate(0, 0, -f.Recent).Format(time.DateOnly)) &&
		strings.Contains(searched, strings.ToLower(f.Query))
}
