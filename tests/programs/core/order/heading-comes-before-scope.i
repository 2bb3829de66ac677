// A scope is entered after the name in its heading, so a function can call itself where order matters.
// options: --rules declare-before-use
module m;
/*def again*/again : void -> void {
    /*use again*/again();
}
