// The example lint.
// options: --rules ../../examples/lints/prefer-const.dl
let once = 1; // warning: prefer-const
let twice = 1; twice++;
let late; (late = 1); // warning: prefer-const
let inner; { inner = 1; }
let branch; if (once) branch = 1;
let one, two; [one, { key: two = late }] = []; // warning: prefer-const, prefer-const
let mixed; [mixed, once.key] = [];
var outer; { let near; [near, outer] = []; }
for (let start = 0, end = 1; start < end; start++);
for (let item of []); // warning: prefer-const
let never;
