package stream

import "strings"

// A Tag is an <event topic="T">body</event> in the agent's text.
type Tag struct {
	Topic string
	Body  string
}

// Tags past these bounds are dropped, with a Notice.
const (
	maxTags    = 100
	maxTagSize = 64 << 10
)

const tagOpen, tagClose = "<event ", "</event>"

var topicAttribute = anyCase(`(?:^|\s)topic="([^"\s]+)"`)

// tagScanner finds tags in text that arrives a line or more at a time.
type tagScanner struct {
	found   []Tag
	dropped int
	open    strings.Builder // a tag whose end has not come yet
}

func (s *tagScanner) scan(text string) {
	for {
		if s.open.Len() == 0 {
			at := strings.Index(text, tagOpen)
			if at < 0 {
				return
			}
			text = text[at:]
		}
		inside, rest, closed := strings.Cut(text, tagClose)
		// An opening that was never closed was only a mention.
		if at := strings.LastIndex(inside, tagOpen); at >= 0 {
			s.open.Reset()
			inside = inside[at:]
		}
		s.open.WriteString(inside[:min(len(inside), maxTagSize+1-s.open.Len())])
		if !closed {
			return
		}
		s.keep(s.open.String())
		s.open.Reset()
		text = rest
	}
}

func (s *tagScanner) keep(tag string) {
	attributes, body, ok := strings.Cut(tag, ">")
	topic := topicAttribute().FindStringSubmatch(attributes)
	switch {
	case !ok || topic == nil:
	case len(tag) > maxTagSize || len(s.found) == maxTags:
		s.dropped++
	default:
		s.found = append(s.found, Tag{Topic: topic[1], Body: strings.TrimSpace(body)})
	}
}
