// Each name in an assignment pattern is assigned to.
const low = 1, high = 2;
[low, { high }] = [0, {}]; // error: constant-assigned, constant-assigned
