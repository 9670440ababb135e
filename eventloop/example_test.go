package eventloop_test

import (
	"fmt"
	"log"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
)

// Load a workflow, and drive it with agents that are only a table.
func Example() {
	workflow, err := hats.Parse("pair.yml", `
version: 1
event_loop: {starting_event: work.start}
hats:
  writer: {triggers: [work.start], publishes: [draft.ready], instructions: Write it.}
  editor: {triggers: [draft.ready], publishes: [LOOP_COMPLETE], instructions: Check it.}
`)
	if err != nil {
		log.Fatal(err)
	}
	emits := map[string]string{"writer": "draft.ready", "editor": "LOOP_COMPLETE"}

	loop := eventloop.New(workflow)
	inputs := []eventloop.Input{eventloop.Started{Run: hats.RunInfo{Prompt: "A haiku"}}}
	for ; len(inputs) > 0; inputs = inputs[1:] {
		effects, err := loop.Step(time.Now(), inputs[0])
		if err != nil {
			log.Fatal(err)
		}
		for _, effect := range effects {
			switch e := effect.(type) {
			case eventloop.StartTurn:
				fmt.Println(e.Iteration, e.Hat+":", e.Instructions)
				inputs = append(inputs, eventloop.Finished{Job: e.ID, Events: []eventloop.Event{{Topic: emits[e.Hat]}}})
			case eventloop.End:
				fmt.Println(e.Reason)
			}
		}
	}
	// Output:
	// 1 writer: Write it.
	// 2 editor: Check it.
	// completed
}
