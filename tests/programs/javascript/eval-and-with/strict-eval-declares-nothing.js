// A direct `eval` in strict code keeps its declarations to itself.
function run(code) { "use strict"; eval(code); return fromEval; } // error: not-defined
run("var fromEval");
