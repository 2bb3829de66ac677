// Not every expression is a pattern.
let a, b;
(a, (b)) => 1; // error: early-error
(a.b) => 1; // error: early-error
1 = a; // error: early-error
a?.b = 1; // error: early-error
a?.b.c++; // error: early-error
([a]) = b; // error: early-error
[a] += b; // error: early-error
[a()] = b; // error: early-error
a() &&= b; // error: early-error
a`` = b; // error: early-error
import("a") = b; // error: early-error
a() = b; (a()) = b; a()++;
[...a, b] = b; // error: early-error
[...a,] = b; // error: early-error
[b, ...a = 1] = b; // error: early-error
({ ...[a] } = b); // error: early-error
[...a, b]; a(...a, b);
({ absent = 1 }); // error: early-error
