// Any name under `with` may be a property of its object.
with ({ anything: 1 }) { { /*status missing uncertain*/anything; } }
