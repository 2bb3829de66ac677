// Strict code gives up some old forms, which sloppy code keeps.
var a;
with (a) delete a, 010, "\1", a() = 1;
label: function f() {}
if (a) function g() {}
for (var b = 1 in a);
function strict() {
  "other";
  'use strict';
  with (a); // error: sloppy-only
  delete (a); // error: sloppy-only
  delete a.b, 0, 0.5, 100, "\0";
  010; // error: sloppy-only
  "\1"; // error: sloppy-only
  a() = 1; // error: sloppy-only
  label: function f() {} // error: sloppy-only
  if (a) function g() {} // error: sloppy-only
  for (var c = 1 in a); // error: sloppy-only
}
function late() { "other"; a; "use strict"; with (a); }
function other() { "use sloppy"; with (a); }
function inner() { { "use strict"; with (a); } }
function complex(a = 1) { "use strict"; } // error: early-error
