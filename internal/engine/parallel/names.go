package parallel

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"

	"github.com/ralph/ralph/internal/store/workspace"
)

var (
	adjectives = strings.Fields(`amber bold brisk calm clever coral crisp dusky eager early fair fleet gentle glad golden hardy
		hazel jolly keen lively lucky mellow merry misty nimble plucky proud quiet rapid snowy sunny tidy`)
	nouns = strings.Fields(`alder badger beech brook cedar crane dove elm falcon fern finch fox hare heron ibis lark
		lynx maple marten moth newt otter owl pine quail raven reed robin seal swift thrush wren`)
)

// claimName finds a name that no run or branch has. Once names are
// scarce it adds a number.
func claimName(w *workspace.Workspace, onto string) (*workspace.Parallel, error) {
	const plainTries = 50
	for try := 0; ; try++ {
		name := adjectives[rand.N(len(adjectives))] + "-" + nouns[rand.N(len(nouns))]
		if try >= plainTries {
			name += fmt.Sprint("-", try)
		}
		p := &workspace.Parallel{Name: name, Home: w.Root}
		tip, err := w.Repo.Resolve("refs/heads/" + p.Branch())
		if err != nil {
			return nil, err
		}
		if tip != "" {
			continue
		}
		if p, err = w.ClaimParallel(name, onto); !errors.Is(err, fs.ErrExist) {
			return p, err
		}
	}
}
