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

// ReplaceJSON is [Replace] with a value, for a file that only its owner may read.
func ReplaceJSON(path string, value any) error {
	raw, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Replace(path, raw, 0o600)
}
