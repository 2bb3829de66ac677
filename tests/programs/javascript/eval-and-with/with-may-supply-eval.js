// Under `with`, even the `eval` of a call may be a property of the object.
with ({ eval() {} }) { /*status built-in uncertain*/eval("1"); }
