// The variant orders every declaration.
// options: --rules declare-before-use
function f() { return late; } // error: not-yet-visible
let late = 1;
