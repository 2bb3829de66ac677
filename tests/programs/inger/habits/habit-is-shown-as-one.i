// A foreign form has a place of its own in a dump, unless it is a name or a scope already.
module m;
f : int n -> void {
    /*mark name*/n++; // error: no-step
    /*scope loop*/for (;;) { } // error: no-for
}
// holds: shown_as(_, "habit")
// never: shown_as(@loop, _)
// never: shown_as(@name, _)
