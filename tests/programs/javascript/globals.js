// options: --env jquery
/* global fromComment, other: writable */
console.log(window, process, self, $, fromComment, other, undefined, WebKitCSSMatrix);
if (typeof define === "function") define();
absent(); // error: not-defined
with (window) { { anything; } }
function dynamic(code) { eval(code); return () => fromEval; }
function strict(code) { "use strict"; eval(code); return notFromEval; } // error: not-defined
