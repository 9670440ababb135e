package eventloop_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
)

const fingerprinted = `
version: 1
event_loop: {starting_event: work.start}
hats:
  any: {triggers: ["*"], publish: LOOP_COMPLETE}
  rare: {triggers: [work.start], when: "times('work.start') > 9", publish: LOOP_COMPLETE}
  worker: {triggers: [work.start], publishes: [work.start], max_activations: 5, instructions: x}
`

func TestAFingerprintKeepsCountersApartFromControl(t *testing.T) {
	w, err := hats.Parse("w.yml", fingerprinted)
	if err != nil {
		t.Fatal(err)
	}
	loop := eventloop.New(w)
	var prints []eventloop.Fingerprint
	for _, in := range []eventloop.Input{
		eventloop.Started{},
		eventloop.Finished{Job: 1, Events: []eventloop.Event{{Topic: "work.start", Payload: `"again"`}}},
	} {
		if _, err := loop.Step(time.Time{}, in); err != nil {
			t.Fatal(err)
		}
		prints = append(prints, loop.Fingerprint([]string{"work.start"}))
	}
	want := eventloop.Fingerprint{
		Control: prints[0].Control, Hats: []string{"worker"},
		Counters: []eventloop.Counter{{Hat: "worker", N: 2}, {Topic: "work.start", N: 2}},
	}
	if diff := cmp.Diff(want, prints[1]); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"rare", "worker"}, eventloop.Takers(w, "work.start")); diff != "" {
		t.Error(diff)
	}
}
