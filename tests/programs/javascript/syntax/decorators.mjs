// Decorators and computed keys are outside what they belong to.
const /*def log*/log = 1, /*def key*/key = 2;
@/*use log*/log.a.b(key) export class A {
  @(/*use log*/log) [/*use key*/key](log, key) {}
  @/*use log*/log static accessor field = 1;
}
(@/*use log*/log class log {});
