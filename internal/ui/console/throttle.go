package console

import (
	"fmt"
	"time"
)

// mostRemarks is how many of one turn's remarks are printed in a second.
// Nobody can read more, and they would fill the disk under a log.
const mostRemarks = 1000

// A throttle counts the remarks that a turn has made in one second of the clock.
type throttle struct {
	job    int
	second int64
	count  int
}

func (t *throttle) add(job int, now time.Time) int {
	if job != t.job || now.Unix() != t.second {
		*t = throttle{job: job, second: now.Unix()}
	}
	t.count++
	return t.count
}

// keepsUp reports whether to print a remark, and says when it begins to leave some out.
func (c *Console) keepsUp(job int, now time.Time) bool {
	c.mu.Lock()
	count := c.remarks.add(job, now)
	c.mu.Unlock()
	if count == mostRemarks+1 {
		c.say(now, fmt.Sprintf("    … over %d remarks in a second; --verbose prints them all", mostRemarks))
	}
	return count <= mostRemarks
}
