// If `var` is not hoisted, it is visible only in the scope where it is written, from its declaration on.
// options: --without hoist-var
function f() { for (var i = 0;;) {} return i } // error: not-defined
function g() {
  /*rejected total:reject-later*/total; // error: not-yet-visible
  var /*def total*/total;
  return /*use total*/total + /*use below*/below();
  function /*def below*/below() {}
}
