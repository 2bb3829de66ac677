// A search ends at a sealed scope even if that declares the name further down.
// options: --rules declare-before-use
module m;
f : void -> void {
    goto_considered_harmful /*searched function*/done; // error: use-before-declaration
    label done;
}
