package stream

import (
	"time"

	"github.com/tidwall/gjson"
)

// A Quota is how much of a subscription is used, as the CLI last reported it.
// It is zero where the CLI said nothing, as with an API key.
type Quota struct {
	// Windows are in order of length, the shortest first.
	Windows []Window `json:"windows,omitempty"`
	// Extra says that the subscription is spent, and the account is being billed for more.
	Extra bool `json:"extra,omitempty"`
}

// ExtraForbidden is why a run waits where it could have paid.
const ExtraForbidden = "the subscription is spent, and event_loop.extra_usage forbids paying for more"

// A Window is one of a subscription's limits, such as five hours or a week.
type Window struct {
	// Length is zero if the CLI did not give it.
	Length time.Duration `json:"length,omitempty"`
	// Used is the share that is spent: 0 is none and 1 is all.
	Used float64 `json:"used"`
	// ResetAt is when the window is empty again; zero if the CLI did not say.
	ResetAt time.Time `json:"reset_at,omitzero"`
}

// with adds a window, unless the CLI gave no share for it. whole is the CLI's figure for a full one.
func (q Quota) with(length time.Duration, used gjson.Result, whole float64, reset gjson.Result) Quota {
	if share := used.Num / whole; used.Type == gjson.Number && share >= 0 && share < 1e3 {
		q.Windows = append(q.Windows, Window{Length: length, Used: share, ResetAt: epoch(reset)})
	}
	return q
}

// claudeQuota reads a rate_limit_info.
func claudeQuota(info gjson.Result) Quota {
	quota := Quota{Extra: info.Get("isUsingOverage").Bool()}
	for _, known := range []struct {
		name   string
		length time.Duration
	}{{"five_hour", session}, {"seven_day", week}} {
		window := info.Get("unifiedWindows." + known.name)
		if !window.Exists() && info.Get("rateLimitType").Str == known.name {
			window = info // older versions tell only of the window that is nearly full
		}
		quota = quota.with(known.length, window.Get("utilization"), 1, window.Get("resetsAt"))
	}
	return quota
}

// CodexQuota reads the rateLimits with which `codex app-server` answers.
func CodexQuota(limits gjson.Result) (quota Quota) {
	for _, name := range []string{"primary", "secondary"} {
		window := limits.Get(name)
		length := time.Duration(window.Get("windowDurationMins").Int()) * time.Minute
		quota = quota.with(length, window.Get("usedPercent"), 100, window.Get("resetsAt"))
	}
	return quota
}
