package backend

import (
	"io"
	"os"

	"github.com/ralph/ralph/internal/agent/stream"
)

// Replay reads a turn's stored standard output back into records, and into
// what it shows of the result: all but a failure that only the process's end
// told. report may be nil. To follow a log that is still growing, copy it into
// a stream.Decoder.
func Replay(format stream.Format, log string, report func(stream.Record)) (stream.TurnResult, error) {
	file, err := os.Open(log)
	if err != nil {
		return stream.TurnResult{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return stream.TurnResult{}, err
	}
	decoder := stream.NewDecoder(format, "", report)
	_, err = io.Copy(decoder, file)
	return decoder.Result(stream.Exit{At: info.ModTime()}), err
}
