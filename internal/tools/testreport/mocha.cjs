// A reporter for Mocha that writes what Jest would. Mocha's own JSON runs a
// test's name together with those of its blocks.
const fs = require("fs");
const path = require("path");

module.exports = function (runner) {
  const testResults = [];
  const record = (status) => (test, error) => {
    const titles = test.titlePath();
    const failureMessages = error ? [`${error.name}: ${error.message}`] : [];
    const result = { title: titles.pop(), ancestorTitles: titles, status, failureMessages };
    if (error) console.log(`FAIL ${test.fullTitle()}\n${error.stack || error}\n`);
    // A failed hook leaves tests that never ran.
    testResults.push({ name: test.file || test.parent?.file, status, assertionResults: test.type === "test" ? [result] : [] });
  };
  runner.on("pass", record("passed"));
  runner.on("fail", record("failed"));
  runner.on("pending", record("pending"));
  runner.on("end", () => {
    console.log(`${runner.stats.passes} passing, ${runner.stats.failures} failing`);
    fs.writeFileSync(path.join(__dirname, `report-${process.pid}`), JSON.stringify({ testResults }));
  });
};
