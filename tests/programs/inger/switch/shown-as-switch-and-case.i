// Messages call a `switch` a switch, and place each case at its value.
module m;
f : int n -> void {
    /*mark switch*/switch (n) {
        case /*mark one*/1 { }
        default { }
    }
}
// holds: shown_as(@switch, "switch")
// holds: shown_as(@one, "case")
