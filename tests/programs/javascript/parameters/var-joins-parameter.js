// A parameter and a `var` of the body are one variable if the parameter list holds no expression.
function joined(/*def parameter*/level) {
  var level = "written";
  same(/*use parameter*/level, "written");
  same(arguments[0], "written");
}
joined("passed");

function same(got, want) { if (got !== want) throw new Error(`${String(got)} is not ${want}`); }
