//go:build e2e

package e2e

import "testing"

// agent says how to point one CLI at the model server, whose address is $URL,
// and keep it from calling anywhere else. Its settings choose the model, so
// ralph needs no backend_args for it.
type agent struct {
	name  string
	env   []string
	files map[string]string // under HOME
}

var agentSets = map[string][]agent{
	"agents":      {claude, codex, gemini, opencode},
	"more-agents": {copilot, qwen, pi},
}

func agents() []agent { return agentSets[agentSet] }

// eachAgent runs a test for each CLI of the set, side by side.
func eachAgent(t *testing.T, test func(t *testing.T, cli string)) {
	for _, a := range agents() {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			test(t, a.name)
		})
	}
}

var claude = agent{name: "claude", env: []string{
	"ANTHROPIC_BASE_URL=$URL", "ANTHROPIC_API_KEY=dummy",
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
}}

var codex = agent{
	name: "codex",
	env:  []string{"SCRIPTED_API_KEY=dummy"},
	files: map[string]string{".codex/config.toml": `
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "$URL/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
`},
}

// Without maxAttempts, gemini retries an overload for minutes.
var gemini = agent{
	name: "gemini",
	env:  []string{"GOOGLE_GEMINI_BASE_URL=$URL", "GEMINI_API_KEY=dummy", "GEMINI_MODEL=gemini-2.5-pro"},
	files: map[string]string{".gemini/settings.json": `{
		"security": {"auth": {"selectedType": "gemini-api-key"}},
		"privacy": {"usageStatisticsEnabled": false},
		"telemetry": {"enabled": false},
		"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false, "maxAttempts": 1}
	}`},
}

var opencode = agent{
	name: "opencode",
	env: []string{
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true",
	},
	files: map[string]string{".config/opencode/opencode.json": `{
		"model": "scripted/m",
		"share": "disabled",
		"enabled_providers": ["scripted"],
		"provider": {"scripted": {
			"npm": "@ai-sdk/openai-compatible",
			"options": {"baseURL": "$URL/v1", "apiKey": "dummy"},
			"models": {"m": {
				"cost": {"input": 3, "output": 15, "cache_read": 0.3},
				"limit": {"context": 200000, "output": 8000}
			}}
		}}
	}`},
}

var copilot = agent{name: "copilot", env: []string{
	"COPILOT_PROVIDER_BASE_URL=$URL/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL=m",
	"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
}}

var qwen = agent{
	name: "qwen",
	env:  []string{"OPENAI_BASE_URL=$URL/v1", "OPENAI_API_KEY=dummy", "OPENAI_MODEL=m"},
	files: map[string]string{".qwen/settings.json": `{
		"security": {"auth": {"selectedType": "openai"}},
		"privacy": {"usageStatisticsEnabled": false},
		"telemetry": {"enabled": false},
		"general": {"enableAutoUpdate": false},
		"memory": {"enableManagedAutoMemory": false}
	}`},
}

var pi = agent{
	name: "pi",
	env:  []string{"PI_OFFLINE=1", "PI_TELEMETRY=0"},
	files: map[string]string{
		".pi/agent/settings.json": `{"defaultProvider": "scripted", "defaultModel": "m"}`,
		".pi/agent/models.json": `{"providers": {"scripted": {
			"baseUrl": "$URL/v1", "api": "openai-completions", "apiKey": "dummy",
			"models": [{"id": "m", "cost": {"input": 3, "output": 15, "cacheRead": 0.3, "cacheWrite": 0}}]
		}}}`,
	},
}
