package cmdline

import "runtime/debug"

// CollectLess is for short work that makes much garbage and keeps little, such
// as a replay or a search of states. Collecting so small a heap at the usual
// pace would take a third of its time.
func CollectLess() (restore func()) {
	usual := debug.SetGCPercent(400)
	return func() { debug.SetGCPercent(usual) }
}
