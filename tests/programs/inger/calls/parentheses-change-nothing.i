// A name in parentheses is still called, or assigned to.
module m;
pair : int a, b -> void { }
f : void -> void {
    (pair)(1, 2);
    ((pair))(1); // error: argument-count
    (pair) = 1; // error: assignment-to-function
}
