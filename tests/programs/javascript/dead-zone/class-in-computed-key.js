// A class has its value when its static fields are initialised, but not when its keys are computed.
class Shape {
  static self = Shape;
  [Shape.name]() {} // error: dead-zone
}
