package requirements

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/tools/testreport"
)

func read(t *testing.T, name, text string) []Requirement {
	path := filepath.Join(t.TempDir(), name)
	testkit.Write(t, path, text, 0o644)
	found, err := Read(path)
	testkit.Check(t, err)
	return found
}

func TestFormsOfSpec(t *testing.T) {
	for name, c := range map[string]struct{ file, text, want string }{
		"bullets under a heading": {"s.md", "# Cart\n- intro\n## Acceptance criteria\n- [ ] Adds\n  an item\n  - detail\n* [x] Sums\n## Out of scope\n- Tax",
			"1 Adds an item|2 Sums"},
		"a bare list":      {"s.txt", "\uFEFFBuild a café.\r\n\r\n1. Brews\r\n2. Pours:\r\n   - milk\r\n   - tea\r\n\r\nNon-goals:\r\n- Cake", "1 Brews|2 Pours: milk; tea"},
		"ids":              {"s.md", "- **FR-001**: Adds\n- NFR-2 - Fast\n- UTF-8: is no id\n- R2 is a store\n\nAC-1.1: Sums\nall up\n\n```\nFR-9: an example\n```", "FR-001 Adds|NFR-2 Fast|AC-1.1 Sums all up"},
		"a table":          {"s.md", "## Requirements\n| ID | Text | Kind |\n|--|--|--|\n| CART-1 | Adds | x |\n\n## Index\n| CART-1 | Task 3 |", "CART-1 Adds"},
		"EARS":             {"s.md", "## Glossary\n- Cart\n## Requirements\n### Requirement 2: Sums\n**User Story:** As a buyer\n#### Acceptance Criteria\n1. WHEN a THEN b\n2. IF c THEN d\n### Requirement 3: Prints\nIt prints.", "2.1 WHEN a THEN b|2.2 IF c THEN d|3 Prints"},
		"stories":          {"s.md", "### User Story 1 - Notes\n**Acceptance Scenarios**:\n\n1. **Given** a\n### US-002: Pay\n- AC-1: Cards\n- Cash\n### Edge Cases\n- What if?", "US1.1 Given a|AC-1 Cards|US-002.2 Cash"},
		"prd.json":         {"prd.json", `{"userStories": [{"id": "US-001", "title": "Add", "acceptanceCriteria": ["One", "Two"]}, {"id": "US-002", "title": "Pay"}]}`, "US-001.1 One|US-001.2 Two|US-002 Pay"},
		"a plan":           {"tasks.md", "- [ ] 1. Cart\n  - [x] 1.1 Add\n- [ ] 2. Pay", "1.1 Add|2 Pay"},
		"contracts":        {"s.md", "- a step\n```yaml\n- test: test_adds_one\n  input: 1\n  expected_output: 2\n```", "test_adds_one A contract: adds one"},
		"from a web page":  {"s.md", "##\u00a0Requirements\n-\u00a0Adds\n\u200b- FR-2:\u00a0Sums", "1 Adds|FR-2 Sums"},
		"from a document":  {"s.txt", "Requirements:\n•\tAdds\n    ◦\tdetail\n• Sums • fast", "1 Adds|2 Sums • fast"},
		"a wide colon":     {"s.md", "## Requirements\n- FR-1：加算\n- CART-2：合計", "FR-1 加算|CART-2 合計"},
		"prose":            {"s.md", "---\ntags:\n- a\n---\nMake the cart faster. It must not break.", ""},
		"an empty file":    {"s.md", "", ""},
		"an empty section": {"s.md", "#\n## Requirements\n-\n- ```\n  x\n  ```\n- - A", "1 x"},
	} {
		var got []string
		for _, r := range read(t, c.file, c.text) {
			got = append(got, r.ID+" "+r.Text)
		}
		if got := strings.Join(got, "|"); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestEachMatchSaysHowItWasMade(t *testing.T) {
	spec := read(t, "spec.md", `## Requirements
- FR-001: Sums the prices
- FR-010: Applies a coupon
- FR-011: An empty cart is rejected at checkout
- FR-012: Prints the cart
- FR-013: Saves the cart
- AC-1: Rounds
- AC-1.1: Rounds up
### Requirement 2
1. Logs
2. Warns
### US-003: Refunds
- In full

`+"```yaml\nkeeps_order: {input: 1, expected_output: 1}\n```")
	test := func(name, notes string, changed bool) Test {
		return Test{Test: testreport.Test{Path: []string{name}}, Changed: changed, Notes: notes}
	}
	var got []string
	for _, row := range Match(spec, []Test{
		test("TestFR001Total", "", true), test("test_sums_prices", "", true), test("coupon", "// Covers FR-10.", true),
		test("test_checkout_rejects_empty_carts", "", true), test("test_cart", "", true),
		test("test_fr_012_of_an_older_spec", "", false), test("test_saves_the_cart", "", false),
		test("test_ac_1_1", "", true), test("warning", `"version 2.1" # Validates: Requirements 1.9, 2.2`, true),
		test("US-003 pays back", "", true), test("TestKeepsOrder", "", false),
	}) {
		got = append(got, fmt.Sprint(row.ID, " ", row.Match, " ", row.Tests))
	}
	want := `FR-001 cited [TestFR001Total]
FR-010 cited [coupon]
FR-011 words [test_checkout_rejects_empty_carts]
FR-012 none []
FR-013 none []
AC-1 none []
AC-1.1 cited [test_ac_1_1]
2.1 none []
2.2 cited [warning]
US-003.1 story [US-003 pays back]
keeps_order named [TestKeepsOrder]`
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestATestStandsForTheNamesAndValuesThatItHolds(t *testing.T) {
	spec := read(t, "spec.md", strings.ReplaceAll(`- Add ~shop.slug(name, dash=True)~, the user's way to a URL
- With ~dash=False~, it's ~"a_b"~
- slug('') raises ValueError
- slug('Æ') is 'ae'
- ~slug~ keeps digits
- It is fast`, "~", "`"))
	test := func(name, text string, changed bool) Test {
		return Test{Test: testreport.Test{Path: []string{name}}, Changed: changed, Text: text}
	}
	var got []string
	for _, row := range Match(spec, []Test{
		test("one", `assert slug("a b", False) == "a_b"`, true), test("two", `with raises(ValueError): slug("")`, true),
		test("other", `assert slugs("a_bc")`, true), test("old", `assert slug("Æ") == "ae"`, false),
	}) {
		got = append(got, fmt.Sprint(row.Tests))
	}
	if got, want := strings.Join(got, " "), "[one two] [one] [two] [] [] []"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSpecsThatPeopleWrote(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testkit.Shared(t), "corpus/tasks/*"))
	testkit.Check(t, err)
	for _, path := range paths {
		found, err := Read(path)
		if err != nil || len(found) < 5 {
			t.Errorf("%s: %d requirements, %v", path, len(found), err)
		}
	}
}

func TestNotesBelongToOneTest(t *testing.T) {
	notes := NotesIn("test_a.py", "# FR-1\n\n# FR-2\n@mark.req('FR-3')\ndef test_a():\n    '''FR-4'''\n    fr5 = 1  # FR-6\n# FR-7\ndef test_b():\n    pass\n")
	for name, want := range map[string]string{"test_a": "fr 2 fr 6 fr 3 fr 4", "test_b": "fr 7"} {
		if got := strings.Join(atoms(notes[name]), " "); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
