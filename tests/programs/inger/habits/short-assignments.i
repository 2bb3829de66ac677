// `++` and `+=` are told with the assignment that does the same.
module m;
f : int n -> void {
    n++; // error: no-step
    n = 1 + /*mark last*/n/*mark step*/--; // error: no-step
    n /*mark plain*/+= 2; // error: no-update
    n /*mark compound*/*= n + 2; // error: no-update
}
// holds: habit_part(@step, 1, @last)
// never: habit(@plain, "update-by-operation", _)
// never: habit(@compound, "update", _)
// holds: habit(@compound, "update-by-operation", "*")
