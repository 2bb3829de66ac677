// Only a use that certainly runs before the declaration is an error.
early; // error: dead-zone
const later = () => early;
let early = early + 1; // error: dead-zone
let { a, b = a, c = d, d } = {}; // error: dead-zone
const [e] = [e]; // error: dead-zone
for (const f of f); // error: dead-zone
class G extends G {} // error: dead-zone
class H { static self = H; [H.name]() {} } // error: dead-zone
function defaults(x = x) {} // error: dead-zone
later = 1; // error: constant-assigned
[later, { e }] = []; // error: constant-assigned, constant-assigned
later.field++;
class I { rename() { I = null; } } // error: constant-assigned
I = null;
(function own() { own = 1; "sloppy code ignores that"; });
(function own() { "use strict"; own++; }); // error: constant-assigned
