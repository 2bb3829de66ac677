// A local may take the name of its own function.
module m;
twice : int /*def value*/value -> int {
    int /*def local*/twice = /*use value*/value;
    return (/*use local*/twice * 0x2);
}
