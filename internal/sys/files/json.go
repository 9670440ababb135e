package files

import (
	"encoding/json"
	"os"
)

// ReadJSON decodes a file.
func ReadJSON(path string, into any) error {
	raw, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(raw, into)
}

// WriteJSON writes a file that only its owner may read. Unlike [ReplaceJSON] it does not
// wait for the disk, and a crash may leave it half written.
func WriteJSON(path string, value any) error {
	raw, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, raw, 0o600)
}

// ReplaceJSON is [Replace] with a value, for a file that only its owner may read.
func ReplaceJSON(path string, value any) error {
	raw, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Replace(path, raw, 0o600)
}
