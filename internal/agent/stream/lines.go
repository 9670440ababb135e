package stream

import (
	"bytes"
	"strings"
)

// keptEnd is how much of each end of a line is sure to be kept.
const keptEnd = 1 << 20

const cutMark = " [cut] "

// lines cuts a stream into lines, in flat memory. An overlong line loses its
// middle. In JSON that is nearly always the inside of one huge string, so the
// record still parses.
type lines struct {
	each    func(line string)
	partial []byte
	cut     bool
}

func (l *lines) write(p []byte) {
	for {
		line, rest, whole := bytes.Cut(p, []byte{'\n'})
		switch {
		case !whole:
			l.hold(line)
			return
		case len(l.partial) == 0 && len(line) <= keptEnd:
			l.each(string(line))
		default:
			l.hold(line)
			l.flush()
		}
		p = rest
	}
}

func (l *lines) hold(p []byte) {
	for len(p) > 0 {
		if len(l.partial) == 4*keptEnd {
			l.partial = append(l.partial[:keptEnd], l.partial[3*keptEnd:]...)
			l.cut = true
		}
		n := min(len(p), 4*keptEnd-len(l.partial))
		l.partial, p = append(l.partial, p[:n]...), p[n:]
	}
}

// flush passes on a line that is still held, ended or not.
func (l *lines) flush() {
	if len(l.partial) == 0 {
		return
	}
	line := string(l.partial)
	if l.cut {
		line = splice(line[:keptEnd], line[keptEnd:])
	}
	l.partial, l.cut = l.partial[:0], false
	l.each(line)
}

// splice joins the ends of a line without leaving half a JSON escape on either.
func splice(head, tail string) string {
	const longestEscape = len(`\ud83d\ude00`)
	near := len(head) - longestEscape
	if at := strings.IndexByte(head[near:], '\\'); at >= 0 {
		head = strings.TrimRight(head[:near+at], `\`)
	}
	return head + cutMark + strings.TrimLeft(tail, `\"`)
}
