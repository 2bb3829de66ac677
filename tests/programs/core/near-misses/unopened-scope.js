// A missing name's namesake in a later block is a near miss, because that block has not opened.
/*rejected coming:reject-unopened*/a; // error: missing-declaration
{ let /*def coming*/a; }
