// A parameter and a `var` of the body are two variables if the parameter list holds an expression.
function split(/*def parameter*/level, peek = () => /*use parameter*/level) {
  var /*def body*/level = "body";
  same(peek(), "parameter");
  same(/*use body*/ /*rejected parameter:reject-hidden*/level, "body");
}
split("parameter");

function same(got, want) { if (got !== want) throw new Error(`${String(got)} is not ${want}`); }
