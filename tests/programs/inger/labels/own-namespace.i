// A label may have the name of a variable.
module m;
f : int /*def parameter*/n -> void {
    label /*def label*/n;
    if (/*use parameter*/n > 0) { goto_considered_harmful /*use label*/n; }
}
