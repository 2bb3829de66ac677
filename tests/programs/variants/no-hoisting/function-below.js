// A function is visible only from its declaration on, which includes its own body.
// options: --rules no-hoisting
early(); // error: use-before-declaration
function /*def early*/early() { /*use early*/early(); }
