package cmdline

import (
	"errors"
	"math"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/text/duration"
)

// DurationFlag takes seconds or units. Read it with [cli.Context.Duration].
func DurationFlag(name, usage string, otherwise time.Duration) cli.Flag {
	return &cli.GenericFlag{Name: name, Usage: usage, Value: new(durationValue(otherwise))}
}

type durationValue time.Duration

// String is empty for 0, so that help shows no default.
func (d *durationValue) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *durationValue) Set(text string) error {
	seconds, ok := duration.Seconds(text)
	if !ok || seconds < 0 || seconds > grammar.MaxNumber {
		return errors.New("give " + duration.Forms)
	}
	*d = durationValue(math.Round(seconds * float64(time.Second)))
	return nil
}
