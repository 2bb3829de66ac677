// A name in text that could not be parsed is not taken for a use, since it may as well be a declaration.
module m;
f : void -> void {
    int first second third; // error: syntax
}
// never: uses(_, "second", _)
// never: uses(_, "third", _)
