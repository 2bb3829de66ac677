// A class is bound both inside and outside itself, and does not hide itself.
// options: --rules specification --warn shadowing
class Shape {}
