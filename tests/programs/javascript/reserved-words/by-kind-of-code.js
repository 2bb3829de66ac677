// Strict code, generators and async functions each reserve words.
var interface, yield, await, static;
({ if: 1 }).if;
({ if }); // error: reserved-word
var enum; // error: reserved-word
var v\u0061r; // error: reserved-word
function strict() { "use strict"; interface; } // error: reserved-word
function package() { "use strict"; } // error: reserved-word
var private = function () { "use strict"; };
class A { a() { let let; } } // error: reserved-word
function* generator() { var yield; } // error: keyword-here
function* both() { "use strict"; var yield; } // error: reserved-word
async function later() { var await; } // error: keyword-here
async function arrows() { (await) => 1; } // error: syntax
async (await) => 1; // error: keyword-here
(function* yield() {}); // error: keyword-here
function* outer() { (function yield() {}); () => { var yield; }; }
class B { static { await; } } // error: keyword-here
class C { static { yield; } } // error: reserved-word
