// The subject of a `for`-`of` loop sees the loop's variable, which has no value yet.
for (const item of item); // error: dead-zone
