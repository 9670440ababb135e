package eventloop

// The topics that belong to the engine and not to any workflow.
const (
	// TopicGuidance is a person's advice. No hat may publish it.
	TopicGuidance = "human.guidance"
	// TopicQuestion is an agent's free-text question, and TopicResponse its answer.
	TopicQuestion = "human.interact"
	TopicResponse = "human.response"

	topicResume       = "task.resume"
	topicWorkerFailed = "wave.worker.failed"
	suffixFailed      = ".failed"
	suffixExhausted   = ".exhausted"
)

// An Event is a message on the bus.
type Event struct {
	Topic   string  `json:"topic"`
	Payload Payload `json:"payload,omitempty"`
	Wave
}

// A Wave marks events that were emitted together, to be worked side by side.
type Wave struct {
	WaveID    string `json:"wave_id,omitempty"`
	WaveIndex int    `json:"wave_index,omitempty"`
	WaveTotal int    `json:"wave_total,omitempty"`
}

func topicsOf(events []Event) []string {
	topics := make([]string, len(events))
	for i, e := range events {
		topics[i] = e.Topic
	}
	return topics
}
