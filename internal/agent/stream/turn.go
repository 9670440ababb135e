package stream

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	maxFinal   = 256 << 10
	maxMessage = 2 << 10
	// maxPending bounds what a turn remembers of calls and refusals.
	maxPending = 256
)

// A turn gathers what a dialect finds in the stream.
type turn struct {
	format Format
	rules  Rules
	report func(Record)

	final   string
	running []byte // the end of a message that is arriving in pieces
	pieces  lines
	tags    tagScanner

	usage  Usage
	quota  Quota
	tools  map[string]string // the names of the calls under way, by id
	denied []string
	// uncounted is set when tokens were spent that the stream leaves out.
	uncounted bool

	working  bool     // the model has answered
	finished bool     // the CLI has given its last word
	failure  *Failure // what it said went wrong
	trouble  *Failure // what it is retrying now
	retries  int      // of that class of trouble, in a row
	hopeless bool     // its retries will not help
	barred   *Failure // why the rules let the turn go no further
	capped   bool     // the CLI stopped itself at its budget
	// background is set while work goes on that will wake the CLI after its result.
	background bool
	// forgiven is set when the CLI may exit non-zero after a good turn.
	forgiven bool
}

// say takes a whole message of the agent's own.
func (t *turn) say(text string) {
	if text == "" {
		return
	}
	t.progress()
	t.final = text
	t.tags.scan(text)
	t.tags.open.Reset()
	t.report(Record{Kind: Text, Text: text})
}

// sayPiece takes part of a message, which may stop in the middle of a word.
func (t *turn) sayPiece(text string) { t.pieces.write([]byte(text)) }

// sayLine takes the next line of a message.
func (t *turn) sayLine(line string) {
	t.progress()
	if len(t.running) > 2*maxFinal {
		t.running = append(t.running[:0], t.running[len(t.running)-maxFinal:]...)
	}
	t.running = append(append(t.running, lastBytes(line, maxFinal)...), '\n')
	t.tags.scan(line)
	if t.tags.open.Len() > 0 {
		t.tags.scan("\n")
	}
	t.report(Record{Kind: Text, Text: line})
}

// endMessage closes a message that came in pieces or lines.
func (t *turn) endMessage() {
	t.pieces.flush()
	if len(t.running) > 0 {
		t.final, t.running = string(t.running), t.running[:0]
		t.tags.open.Reset()
	}
}

// call notes a use of a tool. What the agent said before it was not its last word.
func (t *turn) call(id, tool, detail string) {
	t.endMessage()
	t.progress()
	t.final, t.retries = "", 0
	if len(t.tools) == maxPending {
		clear(t.tools)
	}
	t.tools[strings.Clone(id)] = strings.Clone(tool)
	t.report(Record{Kind: ToolCall, Tool: tool, Text: detail})
}

func (t *turn) answer(id, output string, failed bool) {
	t.report(Record{Kind: ToolResult, Tool: t.tools[id], Text: output, Failed: failed})
	delete(t.tools, id)
}

func (t *turn) deny(tool string) {
	if tool != "" && len(t.denied) < maxPending && !slices.Contains(t.denied, tool) {
		t.denied = append(t.denied, strings.Clone(tool))
	}
}

func (t *turn) spend(total Usage) {
	total.Input, total.Cached, total.Output = max(total.Input, 0), max(total.Cached, 0), max(total.Output, 0)
	// A cost that is negative or no number would corrupt the run's total.
	if !(total.CostUSD >= 0 && total.CostUSD < 1e9) {
		total.CostUSD = t.usage.CostUSD
	}
	if total != t.usage {
		t.usage = total
		t.report(Record{Kind: Spent, Usage: total})
	}
}

func (t *turn) notice(text string) {
	if text != "" {
		t.report(Record{Kind: Notice, Text: text})
	}
}

// progress notes that the model is answering, so earlier trouble has passed.
func (t *turn) progress() {
	if t.trouble != nil && t.trouble.Class != ContextOverflow {
		t.retries = 0
	}
	t.working, t.finished, t.failure = true, false, nil
	if t.retries == 0 {
		t.trouble = nil
	}
}

// futileAfter says how many retries in a row prove that more will not help.
// One refusal of a login is let pass, since the CLI may renew its token.
var futileAfter = map[Class]int{Login: 2, ContextOverflow: 3}

// retry notes an error that the CLI means to get over.
func (t *turn) retry(trouble *Failure) {
	trouble = t.overruled(*trouble, trouble.Message)
	if t.trouble == nil || t.trouble.Class != trouble.Class {
		t.retries = 0
	}
	t.trouble, t.finished = trouble, false
	t.retries++
	t.hopeless = t.hopeless || t.retries == futileAfter[trouble.Class]
	t.report(Record{Kind: Retry, Text: trouble.Message})
}

// finish notes the CLI's last word; failure is nil if that was success.
func (t *turn) finish(failure *Failure) {
	t.endMessage()
	t.finished, t.failure = true, failure
	if failure == nil {
		t.trouble, t.retries, t.hopeless = nil, 0, false
	}
}

// gist picks what a person would want to see of a tool's arguments.
func gist(arguments gjson.Result) string {
	for _, key := range []string{"command", "cmd", "file_path", "filePath", "path", "pattern", "url", "query", "description"} {
		if value := arguments.Get(key); value.Type == gjson.String {
			return value.Str
		}
	}
	return arguments.Raw
}

// prose returns content that is either a string or a list of text blocks.
func prose(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, block := range content.Array() {
		if text := block.Get("text").Str; text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func lastBytes(s string, n int) string { return s[max(0, len(s)-n):] }
