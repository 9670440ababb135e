package scratchpad

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A Memory is one entry of memories.md.
type Memory struct {
	ID string `json:"id"`
	// Type is "pattern", "decision", "fix" or "context".
	Type    string   `json:"memory_type"`
	Content string   `json:"content"`
	Tags    []string `json:"tags"`
	// Created is a date, as YYYY-MM-DD.
	Created string `json:"created"`
}

// A Filter picks the memories that meet all of its conditions. The zero value
// picks all. Letter case never matters.
type Filter struct {
	// Types and Tags each need one match.
	Types, Tags []string
	// Recent is an age in days.
	Recent int
	// Query is sought in the content and the tags.
	Query string
}

// Memories is the path of a memories.md.
type Memories string

// List returns the entries that the filter picks, newest first.
func (m Memories) List(filter Filter) ([]Memory, error) {
	doc, err := m.read()
	if err != nil {
		return nil, err
	}
	picked, err := doc.pick(filter, time.Now())
	memories := make([]Memory, len(picked))
	for i, at := range picked {
		memories[i] = *doc[at].memory
	}
	return memories, err
}

// Add stores a new entry at the top of its type's section.
func (m Memories) Add(memoryType, content string, tags []string) (Memory, error) {
	section, err := sectionOfType(memoryType)
	if err != nil {
		return Memory{}, err
	}
	content = strings.TrimSpace(files.WithLF(content))
	if content == "" {
		return Memory{}, errors.New("a memory needs some text")
	}
	now := time.Now().UTC()
	memory := Memory{Type: section.memoryType, Content: content, Tags: cleanTags(tags), Created: now.Format(time.DateOnly)}
	err = update(string(m), func(text string) (string, error) {
		if strings.TrimSpace(text) == "" {
			text = template()
		}
		memory.ID = newID("mem", now, text)
		return parseDocument(text).insert(section, memory).String(), nil
	})
	return memory, err
}

// Delete removes an entry, and notes its id in a sibling file ending in
// ".deleted" so that Restore leaves it out.
func (m Memories) Delete(id string) error {
	return update(string(m), func(text string) (string, error) {
		doc := parseDocument(text)
		kept := doc.without([]string{id})
		if len(kept) == len(doc) {
			return "", fmt.Errorf("memory %s not found in %s: `ralph tools memory list` shows the ids", id, m)
		}
		return kept.String(), m.noteDeleted(id)
	})
}

// Init writes the empty sections. A file with text in it is refused unless
// force is set, and then its text is kept in a sibling ending in ".bak".
func (m Memories) Init(force bool) error {
	return update(string(m), func(text string) (string, error) {
		switch {
		case strings.TrimSpace(text) == "":
			return template(), nil
		case !force:
			return "", fmt.Errorf("%s already exists: add --force to start it afresh", m)
		case text == template():
			return text, nil
		}
		return template(), files.Replace(sibling(string(m), ".bak"), []byte(text), 0o644)
	})
}

func (m Memories) read() (document, error) {
	f, err := readFile(string(m))
	return parseDocument(f.text), err
}

// String returns the entry as memories.md holds it.
func (m Memory) String() string {
	return fmt.Sprintf("### %s\n> %s\n<!-- tags: %s | created: %s -->\n",
		m.ID, phrase.Hang(m.Content, "> "), strings.Join(m.Tags, ", "), m.Created)
}

// cleanTags splits at commas and drops what would break the line of tags.
func cleanTags(tags []string) []string {
	clean := []string{}
	text := strings.ReplaceAll(strings.Join(tags, ","), "|", " ")
	for tag := range strings.SplitSeq(strings.ReplaceAll(text, "-->", " "), ",") {
		if tag = strings.Join(strings.Fields(tag), " "); tag != "" && !slices.Contains(clean, tag) {
			clean = append(clean, tag)
		}
	}
	return clean
}

// A section of the file holds the memories of one type.
type section struct{ memoryType, title string }

var sections = []section{{"pattern", "Patterns"}, {"decision", "Decisions"}, {"fix", "Fixes"}, {"context", "Context"}}

// sectionOfType takes a type or a section's title.
func sectionOfType(name string) (section, error) {
	var names []string
	for _, s := range sections {
		if strings.EqualFold(name, s.memoryType) || strings.EqualFold(name, s.title) {
			return s, nil
		}
		names = append(names, s.memoryType)
	}
	return section{}, fmt.Errorf("unknown memory type %q: %s", name, phrase.Hint(name, names))
}

func template() string {
	text := fileTitle + "\n"
	for _, s := range sections {
		text += "\n## " + s.title + "\n"
	}
	return text
}
