package modelserver

import (
	"fmt"
	"net/http"
	"time"
)

// A Quota is the state of a subscription, which Anthropic sends with each reply.
type Quota struct {
	FiveHours, Week Window
	// Extra says that the five hours are spent, and the reply is billed on top.
	Extra bool
}

// A Window is one of a subscription's limits.
type Window struct {
	Used    float64 // from 0 to 1
	ResetAt time.Time
}

func (q Quota) setHeaders(w http.ResponseWriter) {
	headers := object{
		"status": "allowed", "representative-claim": "five_hour", "reset": q.FiveHours.ResetAt.Unix(),
		"5h-utilization": q.FiveHours.Used, "5h-reset": q.FiveHours.ResetAt.Unix(),
		"7d-utilization": q.Week.Used, "7d-reset": q.Week.ResetAt.Unix(),
	}
	if q.Extra {
		headers["status"], headers["overage-status"], headers["overage-in-use"] = "rejected", "allowed", true
	}
	for name, value := range headers {
		w.Header().Set("anthropic-ratelimit-unified-"+name, fmt.Sprint(value))
	}
}
