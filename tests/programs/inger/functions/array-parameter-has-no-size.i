// A parameter or a result has dimensions, but no sizes.
module m;
/*def sort*/sort : int keys[], *rows[][] -> char[] { }
// holds: detail(@sort, "(int[], int*[][]) -> char[]")
