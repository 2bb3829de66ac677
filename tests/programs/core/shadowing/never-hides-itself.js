// A declaration that is bound in two scopes does not hide itself.
// options: --warn shadowing
class Shape {}
