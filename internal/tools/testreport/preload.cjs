// Node loads this before every program of a test command, however deep in
// package scripts. In the runner's own process it adds ralph's flags.
const path = require("path");

const report = path.join(__dirname, `report-${process.pid}`);
const jest = ["--ci", "--watch=false", "--watchAll=false", "--bail=0", "--json", `--outputFile=${report}`];
const mocha = ["--no-watch", "--no-bail", `--reporter=${path.join(__dirname, "mocha.cjs")}`];
const flags = new Map(Object.entries({
  jest,
  "react-scripts": process.argv.includes("test") && jest,
  mocha,
  _mocha: mocha,
  vitest: ["--run", "--no-cache", "--reporter=default", "--reporter=json", `--outputFile.json=${report}`],
})).get(path.parse(process.argv[1] || "").name);

// A runner that a test starts is left alone.
if (flags && !process.env.RALPH_RUNNER_STARTED) {
  process.env.RALPH_RUNNER_STARTED = "1";
  const end = process.argv.indexOf("--");
  const passedOn = process.argv.some((arg) => arg.includes(path.basename(__dirname)));
  if (!passedOn) process.argv.splice(end < 0 ? process.argv.length : end, 0, ...flags);
}
