package hats

import "time"

// Core is the `core` section.
type Core struct {
	Scratchpad Scratchpad
	SpecsDir   string
	// Guardrails is nil for the built-in rules, and empty for none.
	Guardrails []string
}

// Memories is the `memories` section.
type Memories struct {
	Enabled bool
	Inject  string // auto, manual or none
	Budget  int    // tokens; 0 is unlimited
	Filter  MemoryFilter
}

// A MemoryFilter picks the memories for a prompt. An empty field picks all.
type MemoryFilter struct {
	Types  []string
	Tags   []string
	Recent int // days
}

// Tasks is the `tasks` section.
type Tasks struct {
	Enabled bool
}

// Skills is the `skills` section.
type Skills struct {
	Enabled   bool
	Dirs      []string
	Overrides map[string]SkillOverride
}

// A SkillOverride changes one skill. A nil list leaves the skill's own.
type SkillOverride struct {
	Enabled    bool
	AutoInject bool
	Hats       []string
	Backends   []string
	Tags       []string
}

// Features is the `features` section.
type Features struct {
	Parallel  bool
	AutoMerge bool
	Preflight Preflight
}

// Preflight says how a run is checked before it starts.
type Preflight struct {
	Enabled bool
	Strict  bool
	Skip    []string
}

// Hooks is the `hooks` section.
type Hooks struct {
	Enabled bool
	// Events holds the hooks of each phase, such as pre.loop.start.
	Events map[string][]Hook
}

// A Hook is a command to run at a phase, with the defaults filled in.
type Hook struct {
	Name           string
	Command        []string
	OnError        string // warn, block or suspend
	SuspendMode    string // wait_for_resume, retry_backoff or wait_then_retry
	Dir            string
	Env            map[string]string
	Timeout        time.Duration
	MaxOutputBytes int
	// Mutate keeps the metadata that the hook prints, for later hooks.
	Mutate bool
	Pos    Position
}

// A Price is in dollars for a million tokens.
type Price struct {
	Input       float64
	Output      float64
	CachedInput float64
}

// A BackendDef is an entry of the `backends` section.
type BackendDef struct {
	Command    string
	Args       []string
	PromptMode string // stdin, arg or file
	PromptFlag string
	// Output is text, or the built-in backend whose stream the program prints.
	Output    string
	ModelFlag string
	Env       map[string]string
}

// A Setting is one effective value, and where it came from.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	// Origin is "default", file:line, or a flag.
	Origin string `json:"origin"`
}

// A ProviderError gives a class to an agent CLI's own errors that hold some words.
type ProviderError struct {
	Says  string
	Class string
	// Backend is "" for all.
	Backend string
	// Lasts is the longest that the trouble takes to pass, or 0.
	Lasts time.Duration
}
