// Every parameter is in scope in every default, also in the defaults to its left.
const /*def outer*/limit = "outer";
function deferred(read = () => /*use second*/limit, /*def second*/limit = "second") {
  return read();
}
same(deferred(), "second");

function eager(copy = /*use dead*/limit, /*def dead*/limit = "dead") {} // error: dead-zone
let thrown;
try { eager(); } catch (error) { thrown = error.name; }
same(thrown, "ReferenceError");
same(/*use outer*/limit, "outer");

function same(got, want) { if (got !== want) throw new Error(`${String(got)} is not ${want}`); }
