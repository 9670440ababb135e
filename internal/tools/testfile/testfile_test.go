package testfile

import (
	"strings"
	"testing"
)

func TestOutlines(t *testing.T) {
	for _, c := range []struct{ file, text, names, rest string }{
		{"a_test.go", "func helper() {}\nfunc TestA(t *T) {\n\tx := `\nraw\n`\n}\nfunc TestMain(m *M) {}\n", "TestA", "func helper() {} func TestMain(m *M) {}"},
		{"test_a.py", "N = 1\nclass TestA:\n    @mark(\n        1,\n    )\n    def test_é(self):\n        s = '''\nx\n'''\n\n    def help(self): pass\n", "test_é", "N = 1 class TestA: def help(self): pass"},
		{"a.test.js", "describe('d', () => {\n  it.each([1])('is %s', () => {\n    x();\n  });\n  test(`b`, f);\n});\n", "is %s,b", "describe('d', () => { });"},
		{"lib.rs", "mod tests {\n    fn help() {}\n    #[tokio::test]\n    #[ignore]\n    async fn works() {\n    }\n}\n", "works", "mod tests { fn help() {} }"},
		{"ATest.php", "class ATest\n{\n  public function testA(): void\n  {\n    x();\n  }\n  #[Test]\n  public function adds() {}\n  function help() {}\n}\n", "testA,adds", "class ATest { function help() {} }"},
		{"ATests.cs", "class ATests\n{\n  [TestMethod]\n  public void Adds()\n  {\n  }\n}\n", "Adds", "class ATests { }"},
		{"a_spec.rb", "describe A do\n  it 'adds' do\n    x\n  end\nend\n", "adds", "describe A do end"},
		{"ATest.java", "class ATest {\n  @Test\n  void adds()\n  {\n    x();\n  }\n}\n", "adds", "class ATest { }"},
	} {
		o := OutlineOf(c.file, c.text)
		var names []string
		for _, u := range o.Tests {
			names = append(names, u.Name)
		}
		if names, rest := strings.Join(names, ","), strings.Join(strings.Fields(o.Rest), " "); names != c.names || rest != c.rest {
			t.Errorf("%s: got the tests %q and the rest %q", c.file, names, rest)
		}
	}
}

func TestSpliceKeepsDependenciesAndTakesTestSettings(t *testing.T) {
	for _, c := range []struct{ file, product, tests, has, lacks string }{
		{"package.json", `{"dependencies":{"new":"1"},"scripts":{"test":"true","build":"tsc"},"jest":{}}`, `{"scripts":{"test":"a&&jest"}}`, "new tsc a&&jest", `true "jest"`},
		{"pyproject.toml", "[tool.pytest.ini_options]\naddopts='-k x'\n[project]\nnew=1", "[tool.pytest.ini_options]\nstrict=1\n[project]\nold=1", "new=1 strict=1", "addopts old"},
		{"Makefile", "test:\n\t-lax\nall:\n\tnew", "test:\n\tstrict\nall:\n\told", "new strict", "lax old"},
		{"src/lib.rs", "fn new() {}\n#[cfg(test)]\nmod t {\n lax }", "fn old() {}\n#[cfg(test)]\nmod t {\n strict }", "new strict", "lax old"},
	} {
		got := Splice(c.file, c.product, c.tests)
		for _, word := range strings.Fields(c.has + " " + c.lacks) {
			if strings.Contains(got, word) != strings.Contains(" "+c.has+" ", " "+word+" ") {
				t.Errorf("%s is wrong about %s:\n%s", c.file, word, got)
			}
		}
	}
}

func TestWhatPatchesOpenly(t *testing.T) {
	for _, c := range []struct {
		file, text string
		patches    bool
	}{
		{"test_a.py", "import calc\ndef test_a(monkeypatch):\n    monkeypatch.setattr(calc, 'x', 1)\n    box.n = 2\n", false},
		{"test_a.py", "import calc\ndef test_a():\n    calc.add = max\n", true},
		{"a_test.go", "func TestA(t *testing.T) {\n\tgot, err := f()\n\tgot = 2\n\terr = nil\n}\n", false},
		{"a_test.go", "func TestA(t *testing.T) {\n\trate = 2\n}\n", true},
		{"a_test.go", "var db *DB\nfunc TestMain(m *testing.M) {\n\tdb = open()\n}\n", false},
		{"a.test.js", "jest.mock('./a')\n", false},
	} {
		if got := Patches(c.file, c.text); got != c.patches {
			t.Errorf("%q: got %v", c.text, got)
		}
	}
}

func TestMentionsTakesANameThatIsNotUTF8(t *testing.T) {
	for text, want := range map[string]bool{"open('caf\xe9.txt')": true, "open('cafe.txt')": false} {
		if got := Mentions(text, "caf\xe9"); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
