// A missing name's namesake in another namespace is a near miss for that reason.
module m;
f : int /*def parameter*/done -> void {
    goto_considered_harmful /*rejected parameter:reject-namespace*/done; // error: undeclared-label
}
