// Some names must be there.
// options: --warn unused
/* exported start, nested, local */
function start() { var local; } // warning: lint-unused
{ var nested; let local; } // warning: lint-unused
({ set value(ignored) {} });
if (start) { function say() {} } else { function say() {} }
say();
(({ icon, text }) => text)(); // warning: lint-unused
((place, given = 1) => 1)(); // warning: lint-unused
(function (value = 1) { var value; return value; })();
(function (value = 1) { var value; })(); // warning: lint-unused
