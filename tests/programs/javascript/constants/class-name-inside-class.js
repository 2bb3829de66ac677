// The name of a class is a constant inside it, and a variable both above and below it.
function forget() { Shape = null; }
class Shape { rename() { Shape = null; } } // error: constant-assigned
Shape = null;
