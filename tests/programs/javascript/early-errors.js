// Every early error about a name.
let a; let a; // error: redeclaration
{ let b; { var b; } } // error: redeclaration
{ var c; let c; } // error: redeclaration
{ function d() {} var d; } // error: redeclaration
function e(f) { let f; } // error: redeclaration
function g(h, [h]) {} // error: redeclaration
(i, i) => {}; // error: redeclaration
function j(k, k) { "use strict"; } // error: redeclaration
try {} catch (l) { var l; }
try {} catch ([m]) { var m; } // error: redeclaration
try {} catch (n) { let n; } // error: redeclaration
/*def outer*/outer: for (;;) {
  block: { continue block; } // error: continue-non-loop
  outer: ; // error: redeclaration
  (() => { break outer; }); // error: undeclared-label
  continue /*use outer*/outer;
}
class Secret {
  get /*def pair*/#pair() {} set #pair(value) {}
  static get #odd() {} set #odd(value) {} // error: redeclaration
  #constructor; // error: private-constructor
  field = () => arguments; // error: arguments-in-class
  read(other) { return /*use pair*/#pair in other && this.#absent; } // error: undeclared-private
  strict(eval) {} // error: restricted-name
}
{ const let = 1; } // error: let-named-let
