// A folder of tests counts only inside the project.
// file: test/project/a.js
expect; // error: not-defined
// file: tests/package/package.json
{}
// file: tests/package/a.js
expect; // error: not-defined
// file: loose/test/a.js
expect;
