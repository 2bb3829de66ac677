// A call of the program's own function named `eval` is an ordinary call.
function run() {
  function eval(code) {}
  eval("var fromEval");
  return fromEval; // error: not-defined
}
run();
