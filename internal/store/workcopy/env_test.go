package workcopy

import (
	"fmt"
	"testing"
)

func TestAnEnvFileMovesHoweverItWasSaved(t *testing.T) {
	for _, form := range []string{"A=%s", "\ufeffA=%s\r\nB=/src/app2\r\n", "A=%s\rB=caf\xe9\r", "export A = '%s/db' \t# why\n"} {
		if got, want := (moves{{"/src/app", "/copy"}}).text(fmt.Sprintf(form, "/src/app")), fmt.Sprintf(form, "/copy"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
