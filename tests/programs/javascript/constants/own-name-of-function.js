// Assigning to a function expression's own name is ignored in sloppy code, and an error in strict code.
(function own() { own = 1; })();
(function own() { "use strict"; own++; })(); // error: constant-assigned
