// A variable is unused if it is only assigned to, or read only for that.
// options: --warn unused
let written; written = 1; // warning: lint-unused
let stepped = 0; stepped++; (stepped += 1, stepped--, 0); // warning: lint-unused
let fed = 0; fed = fed + 1; // warning: lint-unused
let deep, other; deep = (other = deep, other); // warning: lint-unused
let taken = 0; alert(taken++);
let last = 0; alert((0, last++));
let lazy; lazy ||= 1;
let looped = 0; for (;;) looped = looped + 1;
let outer = 0; (() => { outer = outer + 1; })();
(function (parameter) { for (;;) (() => { let inner; inner = inner; })(); // warning: lint-unused, lint-unused
  parameter = parameter + 1; })();
let key; (() => { for (key in window) return; })();
(() => { for (const first in window) { return; } })();
(() => { for (const second in window) { alert(); return; } })(); // warning: lint-unused
try {} catch (caught) {} // warning: lint-unused
label: (class { #member; });
let counted = 0; (() => { counted++; })(); // warning: lint-unused
