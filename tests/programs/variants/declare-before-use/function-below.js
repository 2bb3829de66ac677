// A function can be called only below its declaration.
// options: --rules declare-before-use
below(); // error: use-before-declaration
function below() {}
