// Package eventloop is ralph's core: the bus, the budgets, the scopes and the
// endings of a run. It has no clock, file, process or randomness.
//
// A [Loop] has one operation. [Loop.Step] takes an [Input], which is a fact,
// and returns [Effect]s, which are requests and news. Running, resuming,
// rewinding, testing and checking a workflow all drive that one step.
//
// The caller's duties:
//
//  1. Begin with [Started].
//  2. Store each input that Step accepts, durably, before acting on its effects.
//     Stepping the stored inputs through a new Loop rebuilds the same state.
//  3. Perform each effect that is a [Work], and report it once, with [Finished].
//  4. On [Wait], step a [Tick] when the time comes. On [Asked], find an [Answer].
//  5. Stop at [End]. Unless the ending is final, [Resumed] takes the run up again.
//
// A caller that finds a stored run with no End was killed. It steps a [Stop],
// reports each job in [Status.Running] as interrupted, and resumes.
//
// A Loop is not safe for concurrent use. Effects are plain data that later
// steps do not change, so they may be handed to other goroutines.
package eventloop
