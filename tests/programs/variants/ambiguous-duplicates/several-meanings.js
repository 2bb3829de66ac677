// A use to which the rules give several declarations is ambiguous.
// options: --rules ambiguous-duplicates
let once, twice;
let twice; // error: duplicate-declaration
/*status resolved*/once + /*status ambiguous*/twice;
