// A class binds its own name a second time, in a scope around its body.
class /*def class*/Shape {
  static make() { return new /*use class*/ /*searched body method class-body class*/Shape(); }
}
