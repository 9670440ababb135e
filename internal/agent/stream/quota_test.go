package stream

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestClaudeReportsItsQuota(t *testing.T) {
	event := func(info string) string { return `{"type":"rate_limit_event","rate_limit_info":{` + info + "}}\n" }
	both := event(`"status":"allowed","unifiedWindows":{"seven_day":{"utilization":0.5,"resetsAt":200},"five_hour":{"utilization":0,"resetsAt":100}}`)
	for name, c := range map[string]struct {
		stdout string
		want   Quota
	}{
		"an API key":       {"", Quota{}},
		"both windows":     {both, Quota{Windows: []Window{{5 * time.Hour, 0, time.Unix(100, 0)}, {week, 0.5, time.Unix(200, 0)}}}},
		"the last report":  {both + event(`"unifiedWindows":{"five_hour":{"utilization":0.9}}`), Quota{Windows: []Window{{Length: 5 * time.Hour, Used: 0.9}}}},
		"an older warning": {event(`"status":"allowed_warning","rateLimitType":"seven_day","utilization":0.8,"resetsAt":200`), Quota{Windows: []Window{{week, 0.8, time.Unix(200, 0)}}}},
		"no share given":   {event(`"status":"allowed","rateLimitType":"five_hour","resetsAt":100`), Quota{}},
		"nonsense":         {event(`"unifiedWindows":{"five_hour":{"utilization":1e999},"seven_day":{"utilization":"half"}}`), Quota{}},
		"extra usage":      {event(`"status":"rejected","isUsingOverage":true`), Quota{Extra: true}},
	} {
		got := decode(Claude, "", c.stdout+`{"type":"result","result":"done"}`, Exit{})
		if diff := cmp.Diff(c.want, got.Quota); diff != "" || got.Failure != nil {
			t.Errorf("%s: failure %v, %s", name, got.Failure, diff)
		}
	}
}

func TestExtraUsage(t *testing.T) {
	const extra = `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1900000000,"isUsingOverage":true}}` + "\n"
	work, ending, _ := strings.Cut(string(find(t, "claude/tool").stdout), "TOOL_42_OUTPUT")

	var notices int
	d := NewDecoder(Claude, "", func(r Record) { notices += strings.Count(r.Text, "extra usage") })
	if feed(d, []byte(extra+extra+work+ending)); d.Hopeless() || d.Result(Exit{}).Failure != nil || notices != 1 {
		t.Errorf("allowed: stopped %v, announced %d times", d.Hopeless(), notices)
	}
	for event, barred := range map[string]bool{extra: true, strings.Replace(extra, "true", "false", 1): false} {
		d := NewDecoder(Claude, "", nil)
		d.Heed(Rules{NoExtraUsage: true})
		feed(d, []byte(event+work))
		got := d.Result(Exit{Stopped: true}).Failure
		if d.Hopeless() != barred || barred && (got.Class != UsageLimit || got.ResetAt.Unix() != 1900000000) {
			t.Errorf("forbidden, after %s: stopped %v, failure %+v", event, d.Hopeless(), got)
		}
	}
}
