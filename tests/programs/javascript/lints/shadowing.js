// Only a variable shadows, and only once.
// options: --warn shadowing
const tick = function tick() {}, Tock = class Tock {};
let later = 1, other = function later() {};
(function tick() {}); // warning: lint-shadowing
(function early() {}); // warning: lint-shadowing
let early;
{ var nested = function nested() {}; } // warning: lint-shadowing
function f() { var tick; // warning: lint-shadowing
  var tick; }
function g(value = 1) { var value; }
function h() { { function say() {} } { function say() {} } }
function i() { var say; { function say() {} // warning: lint-shadowing
  function say() {} } }
function j() { var say; { function say() {} } } // warning: lint-shadowing
class A { #a; b() { return class { #a; }; } }
