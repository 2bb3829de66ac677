// A direct `eval` in sloppy code may declare a `var` in the function that calls it.
function run(code) { eval(code); return () => /*status missing uncertain*/fromEval; }
run("var fromEval")();
