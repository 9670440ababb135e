package config

import "github.com/ralph/ralph/hats"

// A Flag is one of the command line's that stands for a setting.
type Flag struct{ Name, Key string }

// The flags.
var (
	BackendFlag       = Flag{"backend", "cli.backend"}
	MaxIterationsFlag = Flag{"max-iterations", "event_loop.max_iterations"}
	MaxRuntimeFlag    = Flag{"max-runtime", "event_loop.max_runtime_seconds"}
	MaxCostFlag       = Flag{"max-cost", "event_loop.max_cost_usd"}
	PromiseFlag       = Flag{"completion-promise", "event_loop.completion_promise"}
	IdleTimeoutFlag   = Flag{"idle-timeout", "event_loop.idle_timeout_secs"}

	Flags = []Flag{BackendFlag, MaxIterationsFlag, MaxRuntimeFlag, MaxCostFlag, PromiseFlag, IdleTimeoutFlag}
)

// Set is what giving the flag a value does.
func (f Flag) Set(value string) hats.Override {
	return hats.Override{Key: f.Key, Value: value, Origin: "--" + f.Name}
}
