// In sloppy code a function that is the branch of an `if` is treated as if it were in a block.
if (true) function /*def conditional*/maybe() {}
/*use conditional*/maybe();
