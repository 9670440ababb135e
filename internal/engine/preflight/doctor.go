package preflight

import (
	"context"
	"slices"
)

// Examine asks each agent CLI that the workflow uses for its version, which
// shows that it starts. It spends nothing.
func Examine(ctx context.Context, s Subject) (results []CheckResult) {
	auth := CheckResult{Name: "auth", Label: "Logins", Status: Pass}
	for _, u := range usesOf(s) {
		r := CheckResult{Name: "backend:" + u.agent.Name, Label: "Agent CLI", Status: Pass}
		if slices.ContainsFunc(results, func(other CheckResult) bool { return other.Name == r.Name }) {
			continue
		}
		if version, err := u.agent.Version(ctx); err != nil {
			r.say(u.severity, "%v", err)
		} else {
			r.say(Pass, "%s", version)
		}
		if login := u.agent.LoginCommand(); login != "" {
			auth.say(Pass, "%s logs in with `%s`", u.agent.Name, login)
		}
		results = append(results, r)
	}
	auth.say(Pass, "not checked, since that takes a turn: `ralph preflight --rehearse` does it")
	return append(results, auth)
}
