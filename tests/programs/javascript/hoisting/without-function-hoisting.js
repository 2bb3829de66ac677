// If functions are not hoisted, one is visible only from its declaration on.
// options: --without hoist-function
early(); // error: not-yet-visible
function /*def early*/early() { return /*use early*/early; }
/*use early*/early(/*use below*/below);
var /*def below*/below;
