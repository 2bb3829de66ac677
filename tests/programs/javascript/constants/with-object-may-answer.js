// An assignment under `with` may set a property, and so need not reach the constant.
const limit = 1;
with ({ limit: 1 }) /*status resolved uncertain*/limit = 2;
