package outbox

import (
	"testing"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/jsonline"
)

// FuzzParse holds that whatever an agent writes is refused whole, or gives fit events and no approval.
func FuzzParse(f *testing.F) {
	f.Add("{\"topic\": \"a.b\", \"payload\": {\"n\": 1}}\r\n\r\n{\"topic\": \"c\", \"payload\": null}")
	f.Add(`{"declared": {"name": "a", "why": "b", "approved": true}}`)
	f.Add("{\"topic\": \"a\"}\n{\"topic\": \"two words\"}\n")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parse([]byte(text))
		if err != nil && len(c.Events)+len(c.Declared) > 0 {
			t.Fatalf("%+v came with %v", c, err)
		}
		for _, e := range c.Events {
			if _, err := jsonline.Marshal(e); err != nil || Check(e) != nil {
				t.Fatalf("%+v cannot be journalled: %v", e, err)
			}
		}
		for _, d := range c.Declared {
			if d != (job.Declaration{Name: d.Name, Why: d.Why}) {
				t.Fatalf("an agent declared %+v", d)
			}
		}
	})
}
