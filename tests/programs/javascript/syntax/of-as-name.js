// `of` is an ordinary name, even in the head of a `for`-`of` loop.
var /*def outer*/of = "outer";
for (let /*def loop*/of of ["loop"]) same(/*use loop*/of, "loop");
same(/*use outer*/of, "outer");

function same(got, want) { if (got !== want) throw new Error(`${String(got)} is not ${want}`); }
