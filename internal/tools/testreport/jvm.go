package testreport

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	mavenCall  = lazy.Compile(`\bmvn[wd]?( |$)`)
	gradleCall = lazy.Compile(`(^|[\s/;&(])gradlew?( |$)`)
	// jvmBroken matches a build that did not compile, or whose tests took the JVM down.
	jvmBroken = lazy.Compile(`(?m)^\[ERROR\] (COMPILATION ERROR|.*(Compilation failure|The forked VM terminated))|` +
		`^Execution failed for task '\S*:(compile|kapt|ksp)|^> Process 'Gradle Test Executor`)
)

func (p project) mavenTest() string { return when(p.has("pom.xml"), p.wrapper("mvnw", "mvn")+" test") }

func (p project) gradleTest() string {
	return when(p.has("build.gradle*", "settings.gradle*"), p.wrapper("gradlew", "gradle")+" test")
}

// wrapper prefers the project's own script. One that was committed on Windows is not executable.
func (p project) wrapper(script, program string) string {
	if info, err := os.Stat(filepath.Join(string(p), script)); err == nil && info.Mode()&0o100 == 0 {
		return "bash " + script
	}
	return p.own("./"+script, program)
}

// prepareMaven goes on after a failure, which would leave the later modules untested.
func prepareMaven(t *testRun) error {
	t.insert(mavenCall, "--batch-mode ")
	t.setenv("MAVEN_OPTS", t.getenv("MAVEN_OPTS")+" -Dmaven.test.failure.ignore=true")
	t.forgiving = true
	t.leaveNoneBeside("pom.xml", "target")
	t.junit = cmp.Or(t.junit, "**/{surefire,failsafe}-reports/TEST-*.xml")
	return prepareJUnit(t)
}

// leaveNoneBeside is [testRun.leaveNo] for the output folder of the build, and of each module in it.
func (t *testRun) leaveNoneBeside(manifest, output string) {
	t.leaveNo(output)
	for _, file := range project(t.Dir).glob("*/" + manifest) {
		t.leaveNo(filepath.Join(filepath.Dir(file), output))
	}
}

// gradleInit runs the tests though they are up to date, as they are once an agent
// has run them. It also prints why each failed.
const gradleInit = `allprojects {
  tasks.withType(Test).configureEach {
    outputs.upToDateWhen { false }
    outputs.cacheIf { false }
    testLogging.exceptionFormat = 'full'
  }
}
`

// prepareGradle shares no daemon: it would be ended with these tests, in the middle of another's.
func prepareGradle(t *testRun) error {
	script := filepath.Join(t.scratch, "init.gradle")
	t.insert(gradleCall, "--no-daemon --continue --init-script "+proc.Quote(script)+" ")
	t.leaveNoneBeside("build.gradle*", "build")
	t.leaveNo(".gradle")
	t.junit = cmp.Or(t.junit, "**/build/test-results/**/TEST-*.xml")
	if err := os.WriteFile(script, []byte(gradleInit), 0o600); err != nil {
		return err
	}
	return prepareJUnit(t)
}

func readJVM(t *testRun) (Results, error) {
	results, err := readJUnit(t)
	for i, test := range results.Tests {
		results.Tests[i].Path = methodAndCase(test.Path[0])
	}
	return results, err
}

var methodCase = lazy.Compile(`^([\pL\pN_]+)([({\[].*)$`)

// methodAndCase makes adds(int)[2] a case of the test adds.
func methodAndCase(name string) []string {
	name = strings.TrimSuffix(name, "()")
	if m := methodCase().FindStringSubmatch(name); m != nil {
		return m[1:]
	}
	return []string{name}
}
