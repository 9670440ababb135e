package proc

import (
	"cmp"
	"io"
	"sync"
	"time"
)

// output takes what a child prints to the logs, the tails and the caller.
type output struct {
	aborted        chan error
	stdout, stderr stream

	delivering sync.Mutex
	lastHeard  time.Time
	tail       tail
	stderrTail tail

	// logErr belongs to the goroutine of Run.
	logErr error
}

// stream is the writer for stdout or for stderr. It never fails: the child
// must be drained whatever becomes of its output.
type stream struct {
	out      *output
	log      *logFile
	tails    []*tail
	consumer io.Writer
}

func (o *output) open(spec Spec) error {
	o.aborted, o.lastHeard = make(chan error, 1), time.Now()
	o.tail.limit, o.stderrTail.limit = TailLimit, TailLimit
	o.stdout = stream{out: o, consumer: spec.Stdout, tails: []*tail{&o.tail}}
	o.stderr = stream{out: o, consumer: spec.Stderr, tails: []*tail{&o.tail, &o.stderrTail}}
	o.stdout.log, o.stderr.log = newLog(spec.StdoutLog, LogLimit), newLog(spec.StderrLog, LogLimit)
	if spec.StderrLog == spec.StdoutLog {
		o.stderr.log = o.stdout.log
	}
	// Most children say nothing on stderr, and that log waits until they do.
	return o.stdout.log.open()
}

func (s *stream) Write(p []byte) (int, error) {
	s.out.delivering.Lock()
	defer s.out.delivering.Unlock()
	s.log.write(p)
	for _, t := range s.tails {
		t.write(p)
	}
	if s.consumer != nil {
		if _, err := s.consumer.Write(p); err != nil {
			s.out.abort(err)
		}
	}
	s.out.lastHeard = time.Now()
	return len(p), nil
}

// silence is how long the child has printed nothing. Time for which a slow
// consumer holds it up does not count.
func (o *output) silence() time.Duration {
	if !o.delivering.TryLock() {
		return 0
	}
	defer o.delivering.Unlock()
	return time.Since(o.lastHeard)
}

func (o *output) abort(cause error) {
	select {
	case o.aborted <- cause:
	default:
	}
}

// failed notes the first failure to write one of our own files, and returns err.
func (o *output) failed(err error) error {
	o.logErr = cmp.Or(o.logErr, err)
	return err
}

func (o *output) close(result *Result) {
	result.LogErr = cmp.Or(o.logErr, o.stdout.log.close(), o.stderr.log.close())
	result.Tail, result.StderrTail = o.tail.text(), o.stderrTail.text()
}
