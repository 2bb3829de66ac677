// The example lint.
// options: --rules ../../examples/lints/no-loop-func.dl
for (var shared = 0; ; shared++) setTimeout(() => shared); // warning: no-loop-func
for (let own = 0; ; own++) setTimeout(() => own);
for (var direct = 0; ; direct++) (() => direct)();
let before = 0, after = 0, elsewhere = 0;
while (before) setTimeout(() => before);
while (after) setTimeout(() => after); // warning: no-loop-func
after++;
