package findings

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// The severities. Anything but Info stands in the way of approval.
const (
	Critical = "CRITICAL"
	Warning  = "WARNING"
	Info     = "INFO"
)

// The verdicts.
const (
	Approved  = "approved"
	Rejected  = "rejected"
	NoVerdict = "none"
)

// An Opinion is what one reviewer said in one round.
type Opinion struct {
	Source    string   `json:"source"`
	Verdict   string   `json:"verdict"`
	Findings  []Point  `json:"findings,omitempty"`
	Closed    []string `json:"closed,omitempty"`
	Questions []string `json:"questions,omitempty"`
	Summary   string   `json:"summary,omitempty"`
}

// A Point is a finding as its reviewer gave it. An ID raises an earlier one again.
type Point struct {
	ID       string `json:"id,omitempty"`
	Severity string `json:"severity"`
	Text     string `json:"text"`
}

func (o Opinion) isEmpty() bool {
	return o.Verdict == NoVerdict && len(o.Findings)+len(o.Questions) == 0
}

// ParseOpinions reads the payload that ends a for_each, whose keys name the
// reviewers, or the payload of the one reviewer named source.
func ParseOpinions(payload json.RawMessage, source string) []Opinion {
	done := gjson.ParseBytes(payload)
	if !done.Get("results").IsArray() || !done.Get("failed").Exists() {
		return []Opinion{parseOpinion(done, source)}
	}
	opinions := []Opinion{}
	for _, result := range done.Get("results").Array() {
		opinion := parseOpinion(result.Get("payload"), result.Get("key").String())
		if !result.Get("ok").Bool() && opinion.Verdict != Rejected {
			opinion.Verdict, opinion.Closed = NoVerdict, nil
			opinion.Summary = cmp.Or(result.Get("reason").String(), opinion.Summary)
		}
		opinions = append(opinions, opinion)
	}
	for _, key := range texts(done.Get("failed")) {
		if !slices.ContainsFunc(opinions, func(o Opinion) bool { return o.Source == key }) {
			opinions = append(opinions, Opinion{Source: key, Verdict: NoVerdict})
		}
	}
	return opinions
}

// parseOpinion is lenient about form, so that no finding is lost to it.
func parseOpinion(payload gjson.Result, source string) Opinion {
	payload = unquoted(payload)
	opinion := Opinion{
		Source:    source,
		Verdict:   verdictOf(payload.Get("verdict").String()),
		Closed:    texts(payload.Get("closed")),
		Questions: texts(payload.Get("questions")),
		Summary:   cmp.Or(payload.Get("summary").String(), payload.Str),
	}
	for _, finding := range payload.Get("findings").Array() {
		opinion.Findings = append(opinion.Findings, Point{
			ID:       finding.Get("id").String(),
			Severity: severityOf(finding.Get("severity").String()),
			Text:     textOf(finding),
		})
	}
	return opinion
}

// unquoted takes in an object that was emitted as text.
func unquoted(payload gjson.Result) gjson.Result {
	if inner := gjson.Parse(payload.Str); inner.IsObject() && gjson.Valid(payload.Str) {
		return inner
	}
	return payload
}

func textOf(value gjson.Result) string {
	return strings.TrimSpace(cmp.Or(value.Get("text").String(), value.String()))
}

func texts(list gjson.Result) []string {
	var all []string
	for _, value := range list.Array() {
		if text := textOf(value); text != "" {
			all = append(all, text)
		}
	}
	return all
}

// verdictOf takes only the whole word as approval: "not approved" is none.
func verdictOf(word string) string {
	switch strings.ToLower(strings.Trim(word, " .:!\n")) {
	case "":
		return NoVerdict
	case "approve", "approved", "pass", "passed":
		return Approved
	}
	return Rejected
}

func severityOf(word string) string {
	if severity := strings.ToUpper(strings.Trim(word, " []")); severity == Critical || severity == Info {
		return severity
	}
	return Warning
}

// A Reply is a fixer's answer to a finding. It closes nothing.
type Reply struct {
	ID    string `json:"id"`
	Fixed bool   `json:"fixed"`
	Text  string `json:"text"`
}

// ParseReplies reads {"replies": [{"id", "fixed", "text"}]}.
func ParseReplies(payload json.RawMessage) ([]Reply, error) {
	list := unquoted(gjson.ParseBytes(payload)).Get("replies")
	if !list.IsArray() {
		return nil, errors.New(`the payload holds no replies: want {"replies": [{"id": "F1", "fixed": true, "text": "…"}]}`)
	}
	var replies []Reply
	for _, reply := range list.Array() {
		replies = append(replies, Reply{ID: reply.Get("id").String(), Fixed: reply.Get("fixed").Bool(), Text: reply.Get("text").String()})
	}
	return replies, nil
}
