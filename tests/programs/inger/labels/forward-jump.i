// A jump to a later label is resolved, with a warning.
module m;
f : bool b -> void {
    if (b) { } else { goto_considered_harmful /*use done*/done; } // warning: label-used-before-declaration
    while (true) do { label /*def done*/done; }
}
