package hats

import "strings"

// Match reports whether a pattern covers a topic. In a pattern `*` stands for
// one whole dot-separated segment, and alone for every topic.
func Match(pattern, topic string) bool {
	if pattern == topic || pattern == "*" {
		return true
	}
	for {
		want, patternRest, patternGoesOn := strings.Cut(pattern, ".")
		got, topicRest, topicGoesOn := strings.Cut(topic, ".")
		if want != "*" && want != got || patternGoesOn != topicGoesOn {
			return false
		}
		if !patternGoesOn {
			return true
		}
		pattern, topic = patternRest, topicRest
	}
}

// MatchAny reports whether any of the patterns covers the topic.
func MatchAny(patterns []string, topic string) bool {
	for _, pattern := range patterns {
		if Match(pattern, topic) {
			return true
		}
	}
	return false
}
