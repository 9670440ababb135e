package script

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/internal/text/jsonline"
	"github.com/ralph/ralph/internal/text/phrase"
)

var stepNames = []string{"say", "write", "run", "try", "emit", "sleep", "cost", "fail"}

// steps reads one key of a turn. A list is that step several times.
func (l *loader) steps(key, value *yaml.Node) (steps []step) {
	for _, node := range list(value) {
		switch key.Value {
		case "write":
			steps = append(steps, l.writes(node)...)
		case "emit":
			steps = append(steps, l.emits(node)...)
		case "say":
			steps = append(steps, withText(l.text(node), (*player).say))
		case "run":
			steps = append(steps, withText(l.text(node), (*player).run))
		case "try":
			steps = append(steps, withText(l.text(node), (*player).try))
		case "fail":
			steps = append(steps, withText(l.text(node), func(p *player, why string) error { return stagedError(p.fill(why)) }))
		case "sleep":
			steps = append(steps, l.sleep(node))
		case "cost":
			steps = append(steps, l.cost(node))
		default:
			l.fault(key, "unknown step %q: %s", key.Value, phrase.Hint(key.Value, stepNames))
			return nil
		}
	}
	return steps
}

func withText(text string, do func(*player, string) error) step {
	return func(p *player) error { return do(p, text) }
}

func (l *loader) writes(files *yaml.Node) (steps []step) {
	if files.Kind != yaml.MappingNode {
		l.fault(files, "`write` maps paths to contents, as in `write: {notes.txt: hello}`")
		return nil
	}
	for path, node := range pairs(files) {
		content := l.text(node)
		steps = append(steps, func(p *player) error { return p.write(p.fill(path.Value), p.fill(content)) })
	}
	return steps
}

// emits reads `TOPIC`, `TOPIC some text`, or a mapping of topics to payloads.
func (l *loader) emits(events *yaml.Node) (steps []step) {
	if events.Kind != yaml.MappingNode {
		topic, payload, _ := strings.Cut(strings.TrimSpace(l.text(events)), " ")
		if topic == "" {
			l.fault(events, "`emit` needs a topic")
		}
		return []step{emitText(topic, payload)}
	}
	for topic, payload := range pairs(events) {
		if payload.Kind == yaml.ScalarNode {
			steps = append(steps, emitText(topic.Value, payload.Value))
		} else {
			steps = append(steps, l.emitJSON(topic.Value, payload))
		}
	}
	return steps
}

func emitText(topic, payload string) step {
	return func(p *player) error {
		if payload == "" {
			return p.emit(p.fill(topic))
		}
		return p.emit("--", p.fill(topic), p.fill(payload))
	}
}

func (l *loader) emitJSON(topic string, node *yaml.Node) step {
	var value any
	err := node.Decode(&value)
	payload, marshalErr := json.Marshal(value)
	if err := errors.Join(err, marshalErr); err != nil {
		l.fault(node, "this payload is not JSON: %v", err)
	}
	return func(p *player) error {
		return p.emit(p.fill(topic), "--json", p.filler(jsonline.Escape).Replace(string(payload)))
	}
}

func (l *loader) sleep(node *yaml.Node) step {
	duration, err := time.ParseDuration(node.Value)
	if err != nil {
		duration, err = time.ParseDuration(node.Value + "s")
	}
	if err != nil || duration < 0 {
		l.fault(node, "`sleep` takes seconds, or a duration such as 300ms")
	}
	return func(*player) error {
		time.Sleep(duration)
		return nil
	}
}

func (l *loader) cost(node *yaml.Node) step {
	dollars, err := strconv.ParseFloat(node.Value, 64)
	if valid := err == nil && dollars >= 0 && dollars < 1e6; !valid {
		l.fault(node, "`cost` takes dollars, such as 0.25")
	}
	return func(p *player) error {
		p.cost += dollars
		return nil
	}
}
