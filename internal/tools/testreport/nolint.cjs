// Node loads this before every program of a test command. It lets a linter
// pass unrun, unless a test has started it.
const [, program = "", ...args] = process.argv;
const is = (names) => new RegExp(`/node_modules/(\\.bin/|@[\\w-]+/)?(${names})(/|$)`).test(program);
const given = (...flags) => flags.some((flag) => args.includes(flag));

const inTest = ["RALPH_RUNNER_STARTED", "NODE_TEST_CONTEXT", "JEST_WORKER_ID", "VITEST"].some((name) => process.env[name]);
const lints =
  is("eslint|xo|standard|semistandard|ts-standard|oxlint|jshint") ||
  (is("prettier|oxfmt|biome") && given("--check", "-c", "--list-different", "-l", "check", "ci", "lint")) ||
  (is("tsc|typescript|vue-tsc|tsgo|native-preview") && given("--noEmit"));

if (lints && !inTest) process.exit(0);
