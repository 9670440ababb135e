package queue_test

import (
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

func TestScripts(t *testing.T) { scenario.Run(t) }
