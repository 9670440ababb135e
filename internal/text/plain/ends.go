package plain

// Ends is a writer that keeps the first Head and the last Tail bytes of a flood.
type Ends struct {
	Head, Tail int

	start, end []byte
	size       int
}

func (e *Ends) Write(p []byte) (int, error) {
	n := min(len(p), e.Head-len(e.start))
	e.start, e.size = append(e.start, p[:n]...), e.size+len(p)
	e.end = append(e.end, p[max(n, len(p)-e.Tail):]...)
	e.end = e.end[max(0, len(e.end)-e.Tail):]
	return len(p), nil
}

// Start returns the first bytes.
func (e *Ends) Start() []byte { return e.start }

// End returns the last of those that came after them.
func (e *Ends) End() []byte { return e.end }

// Lost counts the bytes in between.
func (e *Ends) Lost() int { return e.size - len(e.start) - len(e.end) }
