// The globals of test frameworks are known only in test files.
// file: package.json
{}
// file: sum.test.js
describe("sum", () => it("adds", () => expect(1).toBe(1)));
// file: test/deep/sum.js
suite("sum");
// file: sum.js
describe("sum"); // error: not-defined
