package config

import (
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

// Phone holds the sections `notify` and `RObot`.
type Phone struct {
	Ntfy Located
	// Robot has a text if the bot is enabled.
	Robot, BotToken, BotAPI Located
	Timeout, Checkin        time.Duration
	// Quiet reports that the files ask for no warnings.
	Quiet bool
}

// A Located is a value, and where it was written.
type Located struct {
	Text string
	Pos  hats.Position
}

// ReadPhone reads the user's and the project's file as they now are, since a
// workflow has them only masked. Their mistakes are left for [Load] to report.
func ReadPhone(r Request) Phone {
	r.Notify = nil
	named, _ := r.splitConfigs()
	found, _ := r.discover(len(named) == 0)
	if len(named) > 0 {
		found = append(found, hats.File{Name: named[0]})
	}
	all := &yamltree.Node{Kind: yamltree.Map}
	for _, f := range found {
		text, _ := r.read(f.Name)
		if root, fault := yamltree.ParseMapping(f.Name, text); fault == nil {
			root.Entries = slices.DeleteFunc(root.Entries, func(e yamltree.Entry) bool { return !grammar.IsPhone(e.Key.Text) && e.Key.Text != quietKey })
			grammar.File.Conform(root, "", false)
			all.Merge(root)
		}
	}
	return phoneIn(all)
}

const quietKey = "_suppress_warnings"

func phoneIn(root *yamltree.Node) Phone {
	robot := root.Get(grammar.Robot.Name)
	p := Phone{
		Ntfy:     locate(root.Get(grammar.Notify.Name, "ntfy", "url")),
		BotToken: locate(robot.Get("telegram", "bot_token")), BotAPI: locate(robot.Get("telegram", "api_url")),
		Timeout: robot.Get("timeout_seconds").Duration(), Checkin: robot.Get("checkin_interval_seconds").Duration(),
		Quiet: root.Get(quietKey).Bool(),
	}
	if enabled := robot.Get("enabled"); enabled.Bool() {
		p.Robot = locate(enabled)
	}
	return p
}

func locate(n *yamltree.Node) Located {
	if n == nil {
		return Located{}
	}
	return Located{strings.TrimSpace(n.Text), hats.Position{File: n.Pos.File, Line: n.Pos.Line, Column: n.Pos.Column}}
}
