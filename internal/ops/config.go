package ops

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/config"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// A Config picks a workflow and its settings. An entry of the queue keeps one as it is.
type Config = stored.Settings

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

// projectFiles names the settings file among some sources, as [Config] takes it.
func projectFiles(sources hats.Sources) []string {
	for _, file := range slices.Backward(sources.Files) {
		if file.Role == hats.RoleProject {
			return []string{file.Name}
		}
	}
	return nil
}

// stemOf returns the [workflowStem] of a workflow's -H file, or "".
func stemOf(workflow *hats.Workflow) string {
	for _, file := range workflow.Sources.Files {
		if file.Role == hats.RoleHats {
			return workflowStem(file.Name)
		}
	}
	return ""
}

// workflowStem is the same for builtin:NAME and hats/NAME.yml.
func workflowStem(name string) string {
	return strings.TrimSuffix(name[strings.LastIndexAny(name, ":/")+1:], filepath.Ext(name))
}
