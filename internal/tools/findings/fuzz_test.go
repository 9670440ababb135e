package findings

import "testing"

// FuzzOpinions holds that no payload gets a review approved beside a finding or a rejection.
func FuzzOpinions(f *testing.F) {
	f.Add(`{"verdict": "approved", "findings": [{"id": "F1", "severity": "[critical]", "text": "a\nb"}, "c"], "closed": ["F1"]}`)
	f.Add(`{"results": [{"key": "a", "ok": true, "payload": "{\"verdict\": \"pass\"}"}], "failed": ["b"]}`)
	f.Add(`{"verdict": "Approved.", "findings": [{"severity": "info"}], "replies": [{"id": " f1", "fixed": true}]}`)
	f.Fuzz(func(t *testing.T, payload string) {
		var r Review
		for range 2 {
			opinions := ParseOpinions([]byte(payload), "reviewer")
			replies, _ := ParseReplies([]byte(payload))
			r.apply(Entry{Round: opinions, Replies: replies, Commit: "abc"})
			_ = r.Report()
			approved := r.Standing().Approved
			for _, o := range opinions {
				objects := o.Verdict != Approved
				for _, point := range o.Findings {
					objects = objects || point.Severity != Info
				}
				if approved && objects {
					t.Fatalf("approved in spite of %+v", o)
				}
			}
		}
	})
}
