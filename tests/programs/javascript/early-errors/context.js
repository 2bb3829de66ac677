// options: --source-type script
function plain() { await plain(); } // error: early-error
function other() { yield 1; } // error: early-error
async function a(b = await 1) { await 1; } // error: early-error
function* c(d = yield) { yield; } // error: early-error
async function e() { (f = await 1) => 1; } // error: early-error
async function g() { () => await 1; } // error: early-error
function h() { super.a; } // error: early-error
super.a; // error: early-error
({ a() { () => super.a; super.b(); } });
({ a() { super(); } }); // error: early-error
class A { constructor() { super(); } } // error: early-error
class B extends A { constructor() { super(); () => super(); } field = super.a; static { super.a; } }
class C extends A { field = super(); } // error: early-error
class D extends A { constructor() { function f() { super(); } } } // error: early-error
class E extends A { constructor() { new super(); } } // error: early-error
() => new.target; // error: early-error
function i() { () => new.target; return; }
return; // error: early-error
class F { static { return; } } // error: early-error
import.meta; // error: early-error
import "a"; // error: early-error
