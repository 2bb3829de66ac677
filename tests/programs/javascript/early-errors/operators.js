// Some operators have no order between them, and some forms no value to give.
let a;
a ?? a || a; // error: early-error
a && a ?? a; // error: early-error
a ?? a ?? a + a; (a || a) ?? a;
-a ** a; // error: early-error
async () => await a ** a; // error: early-error
var await; await (a) ** a;
new a?.b(); // error: early-error
a?.b``; // error: early-error
new import("a").b; // error: early-error
class A { #b; c() { delete (this.#b); } } // error: early-error
class B { #b; c() { a = a && #b in a; } }
class C { #b; c() { 1 + #b in a; } } // error: early-error
