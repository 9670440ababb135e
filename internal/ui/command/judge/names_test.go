package judge_test

import (
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/tools/prove"
)

func TestAMistypedNameIsUnknown(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, `
-- shop.py --
def refund(): ">>> refund()"
-- tests/test_shop.py --
class Shop:
    def test_default_port(self): pass
-- cart.test.js --
describe("cart", () => { it("adds an item", () => {}) })
-- tax_test.go --
func TestHTTPRate(t *testing.T) {}
-- src/lib.rs --
#[test]
fn test_rounds_up() {}
`, "")
	p.Sh(scenario.FirstCommit + "\nrm -r tests; touch pytest.ini")
	repo := testkit.Must(git.Open(p.Dir))
	for want, names := range map[bool][]string{
		false: {
			"test_default_port", "TestDefaultPort", "default port", "test_default_port[a/b-1]", "tests/test_shop.py::Shop::test_default_port",
			"cart adds an item", "TestHTTPRate/of_zero", "tests::test_rounds_up", "shop.refund", "test_default_*",
			"tests", "./tests/**", "test_shop.py", "pytest.ini",
		},
		true: {
			"test_default_prot", "test_default", "test_port", "test_refund", "cart adds an itme", "TestHTTPRates",
			"tests/test_shp.py", "tests/test_shp.py::test_default_port", "test/**", "tests/unit", "pytest.in",
		},
	} {
		for _, name := range names {
			if prove.IsUnknown(repo, []string{"HEAD"}, name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}
