// A missing name's namesake in an earlier block is a near miss, because that block has closed.
{ let /*def gone*/a; }
/*rejected gone:reject-closed*/a; // error: missing-declaration
