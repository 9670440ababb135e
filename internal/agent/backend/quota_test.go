package backend

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/stream"
)

func TestCodexIsAskedForItsQuotaOnlyOnRequest(t *testing.T) {
	r := fake(t, "codex", `[ "$1" = app-server ] || { replay codex/tool; exit; }
		read -r _; echo '{"id":1,"result":{}}'; read -r _; read -r question; echo "$question" >asked
		echo '{"method":"configWarning","params":{}}'; echo "$ANSWER"; cat >/dev/null`)
	r.Env = append(r.Env, `ANSWER={"id":2,"result":{"rateLimits":{`+
		`"primary":{"usedPercent":42,"windowDurationMins":300,"resetsAt":100},"secondary":null}}}`)
	if mustRun(t.Context(), t, r, nil); r.file("asked") != "" {
		t.Error("codex was asked unbidden")
	}
	r.AskQuota = true
	want := stream.Quota{Windows: []stream.Window{{Length: 5 * time.Hour, Used: 0.42, ResetAt: time.Unix(100, 0)}}}
	if diff := cmp.Diff(want, mustRun(t.Context(), t, r, nil).Quota); diff != "" {
		t.Error(diff)
	}
	r.Env = append(r.Env, `ANSWER={"id":2,"error":{"code":-32600,"message":"authentication required"}}`)
	if result := mustRun(t.Context(), t, r, nil); result.Failure != nil || result.Quota.Windows != nil {
		t.Errorf("with an API key: %+v", result)
	}
}

func TestWhichBackendsReportAQuota(t *testing.T) {
	defined := map[string]hats.BackendDef{
		"work-claude": {Command: "./wrapped", Output: "claude"},
		"work-codex":  {Command: "/opt/bin/codex", Output: "codex"},
		"like-codex":  {Command: "./wrapped", Output: "codex"}, // which might take `app-server` for a prompt
	}
	for name, want := range map[string]bool{
		"claude": true, "codex": true, "work-claude": true, "work-codex": true,
		"like-codex": false, "gemini": false, Custom: false, Script: false,
	} {
		if got := (Agent{Name: name, Defined: defined}).ReportsQuota(); got != want {
			t.Errorf("%s: %v", name, got)
		}
	}
}
