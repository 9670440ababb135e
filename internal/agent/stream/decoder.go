package stream

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Format names a CLI's way of printing a turn.
type Format string

// The formats that a Decoder reads.
const (
	Plain    Format = "text"
	Claude   Format = "claude"
	Codex    Format = "codex"
	Gemini   Format = "gemini"
	Opencode Format = "opencode"
	Copilot  Format = "copilot"
	Qwen     Format = "qwen"
	Pi       Format = "pi"
	Cursor   Format = "cursor"
	Amp      Format = "amp"
	ACP      Format = "acp"
)

// A dialect reads one format's events into a turn.
type dialect interface {
	read(t *turn, event gjson.Result)
}

var dialects = map[Format]func() dialect{
	Claude:   func() dialect { return &claude{} },
	Codex:    func() dialect { return codex{} },
	Gemini:   func() dialect { return &gemini{} },
	Opencode: func() dialect { return &opencode{} },
	Copilot:  func() dialect { return copilot{} },
	Qwen:     func() dialect { return qwen{} },
	Pi:       func() dialect { return pi{} },
	Cursor:   func() dialect { return cursor{} },
	Amp:      func() dialect { return amp{} },
	ACP:      func() dialect { return &acp{} },
}

// conversationKeys name the field in which a CLI's events give the id of their conversation.
var conversationKeys = map[Format]string{Claude: "session_id", Codex: "thread_id", Opencode: "sessionID"}

// Formats lists every format.
func Formats() []Format { return append(slices.Sorted(maps.Keys(dialects)), Plain) }

// A Decoder reads one turn's standard output. Write to it in pieces of any
// size, as they come, from one goroutine; then ask for the Result.
type Decoder struct {
	dialect dialect // nil for plain text
	lines   lines
	echo    echo
	turn    turn
	// structured is set by the first event. Until then the output is taken as
	// plain text, for a program that only stands in for the CLI.
	structured bool
	// said counts the lines that were taken as plain text.
	said int
	// unnamed counts the events that came before one named the conversation.
	unnamed      int
	conversation string
}

// NewDecoder returns a Decoder that passes each record to report, which may be
// nil. In plain text, a copy of the prompt is not taken for the agent's words.
func NewDecoder(format Format, prompt string, report func(Record)) *Decoder {
	if report == nil {
		report = func(Record) {}
	}
	d := &Decoder{echo: newEcho(prompt), turn: turn{format: format, report: report, tools: map[string]string{}}}
	if newDialect := dialects[format]; newDialect != nil {
		d.dialect = newDialect()
	}
	d.lines.each, d.turn.pieces.each = d.readLine, d.turn.sayLine
	return d
}

// Rules are the user's say in how a turn is judged.
type Rules struct {
	// Wordings are tried before any of ralph's own.
	Wordings []Wording
	// NoExtraUsage makes it a usage limit when a subscription begins to bill for more.
	NoExtraUsage bool
}

// Heed sets the rules. Call it before the first Write.
func (d *Decoder) Heed(rules Rules) { d.turn.rules = rules }

// Write never fails.
func (d *Decoder) Write(p []byte) (int, error) {
	d.lines.write(p)
	return len(p), nil
}

// Finished reports whether the CLI has given its final result. It turns false
// again if the CLI goes back to work.
func (d *Decoder) Finished() bool { return d.turn.finished && !d.turn.background }

// Hopeless reports whether the CLI is retrying what cannot succeed, or going
// on against the rules, and had better be stopped.
func (d *Decoder) Hopeless() bool { return d.turn.hopeless || d.turn.barred != nil }

func (d *Decoder) readLine(line string) {
	switch {
	case d.dialect != nil && strings.HasPrefix(line, "{"):
		if !d.structured {
			d.structured, d.turn.running, d.turn.tags = true, nil, tagScanner{}
		}
		event := gjson.Result{Type: gjson.JSON, Raw: line}
		d.findConversation(event)
		d.dialect.read(&d.turn, event)
	case d.structured:
		d.turn.notice(strings.TrimSpace(line))
	default:
		if own, ok := d.echo.strip(undecorated(line)); ok {
			d.readPlain(own)
		}
	}
}

// findConversation gives up on a stream that does not name one as it opens.
func (d *Decoder) findConversation(event gjson.Result) {
	const opening = 100
	if d.conversation != "" || d.unnamed == opening {
		return
	}
	if d.unnamed++; conversationKeys[d.turn.format] != "" {
		d.conversation = strings.Clone(field(event, conversationKeys[d.turn.format]).Str)
	}
}

// readPlain takes a line for the agent's words, unless it shows that the
// program wraps a known CLI, whose errors must not pass for a clean turn.
func (d *Decoder) readPlain(line string) {
	// A stream that opens later than this is more likely being quoted.
	const longestPreamble = 10
	if d.said++; d.dialect == nil && d.said <= longestPreamble {
		if format := openedBy(line); format != Plain {
			d.turn.format, d.dialect = format, dialects[format]()
			d.readLine(line)
			return
		}
	}
	d.turn.sayLine(line)
}
