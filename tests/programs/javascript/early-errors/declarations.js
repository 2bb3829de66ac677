// options: --source-type script
const a; // error: early-error
let b; var c;
using d = b; // error: early-error
{ using e = b, f; } // error: early-error
{ using g = b, [h] = b; } // error: early-error
switch (b) { case 1: using i = b; } // error: early-error
if (b) const j = 1; // error: early-error
while (b) function k() {} // error: early-error
if (b) async function l() {} // error: early-error
async function m() {}
if (b) n: function n() {} // error: early-error
while (b) o: function o() {} // error: early-error
if (b); else p: function p() {} // error: early-error
with (b) q: function q() {} // error: early-error
r: function r() {}
var async, let;
for (async of b); // error: early-error
for (let.x of b); // error: early-error
async function s() { for await (async of b); for (var async of b); }
try {} // error: early-error
