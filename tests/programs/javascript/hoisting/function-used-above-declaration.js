// A function declaration has its value from the top of its scope.
/*use function*/ /*steps hoist-function nearest*/increment(1);
function /*def function*/increment(/*def step*/step) { return /*use step*/step + 1; }
