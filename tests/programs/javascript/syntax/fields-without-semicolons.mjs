// A line break ends a field that has no initialiser, even before `[` or `*`.
const /*def key*/key = "key"
class Fields {
  first
  [/*use key*/key]
  second
  *third() {}
}
