// `let` declares a name that stands on the next line.
const /*def outer*/line = "outer";
{
  let
    /*def next*/line = "next";
  same(/*use next*/line, "next");
}
same(/*use outer*/line, "outer");

function same(got, want) { if (got !== want) throw new Error(`${String(got)} is not ${want}`); }
