// A jump to a later label is a use before declaration, and no more.
// options: --rules declare-before-use
module m;
f : void -> void {
    goto_considered_harmful done; // error: use-before-declaration
    label done;
}
