package stream

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// gjson walks a string a byte at a time, once for each key that lies past it.
// The events that carry the agent's text are nearly all string, and can come by
// the hundred megabytes, so they are skimmed from quote to quote instead.
// With gjson alone a flood costs over half as much again, and misses its target.

// field is object.Get for one plain key.
func field(object gjson.Result, key string) gjson.Result {
	if !strings.HasPrefix(object.Raw, "{") {
		return gjson.Result{}
	}
	for rest := object.Raw[1:]; ; {
		var name, raw string
		name, rest = nextValue(rest)
		if raw, rest = nextValue(rest); raw == "" {
			return gjson.Result{}
		}
		if len(name) == len(key)+2 && name[1:len(name)-1] == key {
			return parse(raw)
		}
	}
}

// elements is array.Array.
func elements(array gjson.Result) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		if !strings.HasPrefix(array.Raw, "[") {
			return
		}
		for raw, rest := nextValue(array.Raw[1:]); raw != "" && yield(parse(raw)); {
			raw, rest = nextValue(rest)
		}
	}
}

func parse(raw string) gjson.Result {
	if len(raw) < 2 || raw[0] != '"' || raw[len(raw)-1] != '"' {
		return gjson.Parse(raw)
	}
	if text, ok := unescape(raw[1 : len(raw)-1]); ok {
		return gjson.Result{Type: gjson.String, Raw: raw, Str: text}
	}
	return gjson.Parse(raw)
}

var escapes = [256]byte{'n': '\n', 't': '\t', 'r': '\r', '"': '"', '\\': '\\', '/': '/'}

// unescape knows the common escapes, and gives up on any other.
func unescape(s string) (text string, ok bool) {
	at := strings.IndexByte(s, '\\')
	if at < 0 {
		return s, true
	}
	var b strings.Builder
	b.Grow(len(s))
	for ; at >= 0; at = strings.IndexByte(s, '\\') {
		if at+1 == len(s) || escapes[s[at+1]] == 0 {
			return "", false
		}
		b.WriteString(s[:at])
		b.WriteByte(escapes[s[at+1]])
		s = s[at+2:]
	}
	b.WriteString(s)
	return b.String(), true
}

// nextValue cuts the next key or value from the inside of an object or array.
// It is empty at their end.
func nextValue(s string) (raw, rest string) {
	for s != "" && (s[0] == ',' || s[0] == ':' || s[0] <= ' ') {
		s = s[1:]
	}
	end := valueEnd(s)
	return s[:end], s[end:]
}

func valueEnd(s string) int {
	for i, depth := 0, 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			i = closingQuote(s, i)
			if depth == 0 {
				return i + 1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 {
				return i + 1 + depth
			}
		case ',', ' ':
			if depth == 0 {
				return i
			}
		}
	}
	return len(s)
}

// closingQuote returns the last index of s if the string at open never ends.
func closingQuote(s string, open int) int {
	for at := open; ; {
		next := strings.IndexByte(s[at+1:], '"')
		if next < 0 {
			return len(s) - 1
		}
		at += 1 + next
		before := at - 1
		for s[before] == '\\' {
			before--
		}
		if backslashes := at - 1 - before; backslashes%2 == 0 {
			return at
		}
	}
}
