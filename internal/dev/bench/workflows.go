package main

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

const itemsWorkflow = `version: 1
event_loop: {starting_event: start}
hats:
  items:
    triggers: [start]
    for_each: {items: "1..9", start: item.start, ok: [item.done], done: items.done, concurrency: 3, isolate: true}
  worker:
    triggers: [item.start]
    run:
      command: sleep 2; touch "item-$RALPH_ITEM"; git add -A; git commit -qm "$RALPH_ITEM" --allow-empty
      ok: item.done
  finish:
    triggers: [items.done]
    when: len(event.payload.failed) == 0
    run: {command: test -f item-9, ok: LOOP_COMPLETE}
`

// isolatedItems has each item commit a file in its own worktree, to be merged.
func isolatedItems(l *lab) ([]figure, error) {
	if err := errors.Join(l.write("items.yml", itemsWorkflow), l.repository(100)); err != nil {
		return nil, err
	}
	got, err := interleave(l.rounds, func() (sample, error) {
		if _, err := l.timed(0, "git", "reset", "--hard", "first"); err != nil {
			return sample{}, err
		}
		return l.timed(0, l.ralph, "run", "-H", "items.yml", "-P", "PROMPT.md")
	})
	if err != nil {
		return nil, err
	}
	return []figure{ratio("9 isolated items of 2 s, 3 at once", got[0].wall, 6*time.Second, 1.15)}, nil
}

func preflight(l *lab) ([]figure, error) {
	if err := errors.Join(l.write("25.yml", chain(25)), l.write("200.yml", chain(200)), l.repository(100)); err != nil {
		return nil, err
	}
	of := func(workflow string) side {
		return func() (sample, error) { return l.timed(0, l.ralph, "preflight", "-H", workflow) }
	}
	got, err := interleave(l.rounds, of("builtin:pipeline"), of("25.yml"), of("200.yml"))
	if err != nil {
		return nil, err
	}
	return []figure{
		within("preflight of the pipeline", got[0].wall, 200*time.Millisecond),
		within("  of 25 hats", got[1].wall, 200*time.Millisecond),
		within("  of 200 hats", got[2].wall, 2*time.Second),
	}, nil
}

// chain is a workflow of n hats, each with a budget, that pass the work on or send it back.
func chain(n int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "version: 1\nevent_loop: {starting_event: t0, completion_promise: t%d, max_iterations: 1000}\nhats:\n", n)
	for i := range n {
		fmt.Fprintf(&text, "  h%d: {triggers: [t%[1]d], publishes: [t%d, t%d], max_activations: 5, instructions: x}\n", i, i+1, max(0, i-2))
	}
	return text.String()
}
