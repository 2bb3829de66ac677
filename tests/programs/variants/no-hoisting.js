// options: --rules no-hoisting
early(); // error: use-before-declaration
function /*def early*/early() { /*use early*/early(); }
{ var /*def inside*/inside; /*use inside*/inside; }
inside; // error: missing-declaration
