// A sloppy function whose parameters are all plain names may repeat one.
function lax(/*def twice*/a, a) { return /*use twice*/a; }
