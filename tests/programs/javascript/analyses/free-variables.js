// A name is free in each function between its use and its declaration.
// options: --rules free-variables
let top;
/*scope outer*/(own) => /*scope inner*/(near) => top + own + near + Math.PI;
// holds: free_variable(@inner, "own")
// holds: free_variable(@outer, "top")
// holds: free_variable(@outer, "Math")
// never: free_variable(@outer, "own")
// never: free_variable(@inner, "near")
