// A jump may target a label in any block of its function.
module m;
f : void -> void {
    while (true) do { { label /*def inside*/inside; } }
    goto_considered_harmful /*use inside*/inside;
}
