// A search that succeeds in a sealed scope does not say that it failed there.
module m;
f : void -> void {
    label again;
    { goto_considered_harmful /*steps climb hoist-label nearest*/again; }
}
