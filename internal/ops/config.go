package ops

import (
	"cmp"
	"path/filepath"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/config"
)

// A Config picks a workflow and its settings.
type Config struct {
	// Workflow is a path, a path under .ralph/, or builtin:NAME.
	Workflow string `json:"workflow,omitempty"`
	// Configs holds a settings file, and settings as KEY=VALUE.
	Configs []string `json:"configs,omitempty"`
	// Overrides beat Configs. Each says where it came from, for a diagnostic.
	Overrides []hats.Override `json:"overrides,omitempty"`
	// Params holds the workflow's parameters, as NAME=VALUE.
	Params []string `json:"params,omitempty"`
	// BackendArgs go to the agent CLI.
	BackendArgs []string `json:"backend_args,omitempty"`
}

// ConfigRequest says where a Config's files are to be found. Chose, which may
// be nil, is told when one file is used in place of another.
func (c Caller) ConfigRequest(cfg Config, chose func(notice string)) config.Request {
	// Below a link, .. leads from where the link points.
	dir, _ := filepath.EvalSymlinks(c.Dir)
	return config.Request{
		Dir: cmp.Or(dir, c.Dir), Home: c.Home, Default: c.Config, Notify: chose,
		Hats: cfg.Workflow, Configs: cfg.Configs, Overrides: cfg.Overrides, Params: cfg.Params, Args: cfg.BackendArgs,
	}
}

// Inspect loads a workflow that is not to be run, and so may lack parameters.
func (c Caller) Inspect(cfg Config, chose func(notice string)) (*hats.Workflow, error) {
	request := c.ConfigRequest(cfg, chose)
	request.AllowUnsetParams = true
	return config.Load(request)
}
