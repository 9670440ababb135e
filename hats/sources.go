package hats

// Sources is everything that a Workflow is made from. A run's journal stores
// it as JSON, so its fields may be added to but never changed.
type Sources struct {
	// Files are layered by role, and in this order within a role.
	Files     []File     `json:"files,omitempty"`
	Overrides []Override `json:"overrides,omitempty"`
	// Args are appended to the arguments of the `cli` backend.
	Args []string `json:"args,omitempty"`
	// Params holds the text of each `--param NAME=VALUE`.
	Params map[string]string `json:"params,omitempty"`
}

// A Role is the part that a file plays.
type Role string

// The roles. Of the first three, a later one wins.
const (
	RoleUser    Role = "user"
	RoleProject Role = "project"
	RoleHats    Role = "hats"
	// RoleImport is that of a file which another names: a part, a prompt or a hat.
	RoleImport Role = "import"
)

// A File is the text of a YAML file or a prompt. Name is its path, as messages show it.
type File struct {
	Role Role   `json:"role"`
	Name string `json:"name"`
	Text string `json:"text"`
	// Importer is the file, of one of the first three roles, that led to this one.
	Importer string `json:"importer,omitempty"`
}

// An Override sets one key over all the files. Its value is never expanded.
type Override struct {
	// Key is dotted, as in event_loop.max_iterations.
	Key string `json:"key"`
	// Value is the text of a scalar, or a list with commas or in JSON.
	Value string `json:"value"`
	// Origin is the flag that gave it.
	Origin string `json:"origin,omitempty"`
}

// Options holds what Load cannot know for itself.
type Options struct {
	// Import reads a part, a prompt or an imported hat that Sources does not
	// hold. It is not asked for stock files.
	Import func(name string) (string, error)
	// Backends lists the valid backend names, besides those that the files
	// define. With nil, names are not checked.
	Backends []string
	// AllowUnsetParams takes a required parameter that was not given as empty
	// text, so that a workflow can be shown without being run.
	AllowUnsetParams bool
}
