package cmdline

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
)

// UntilFlag is `--until`.
func UntilFlag() cli.Flag {
	return &cli.StringFlag{Name: "until", Usage: "start no turn after `TIME`, such as 06:00 or 8h"}
}

// ReserveFlag is `--reserve`.
func ReserveFlag() cli.Flag {
	return &cli.StringFlag{Name: "reserve", Usage: "start no turn once less than `SHARE` of the subscription's window is left, such as 30%"}
}

// Night reads those two flags.
func Night(c *cli.Context) (night ops.Night, err error) {
	if c.IsSet("until") {
		if night.Until, err = ops.ParseUntil(c.String("until"), time.Now()); err != nil {
			return night, err
		}
	}
	if c.IsSet("reserve") {
		night.Reserve, err = parseShare(c.String("reserve"))
	}
	return night, err
}

// parseShare refuses a bare fraction, which could be meant as a hundred times more.
func parseShare(text string) (*float64, error) {
	number, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if inRange := n >= 0 && n < 100; err != nil || !inRange || !percent && n > 0 && n < 1 {
		return nil, fmt.Errorf("--reserve takes a percentage below 100, such as 30%%, not %q", text)
	}
	return new(n / 100), nil
}
