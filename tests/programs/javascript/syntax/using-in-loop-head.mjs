// `using` may declare a resource in the head of a `for` loop.
const source = null
for (using /*def resource*/resource = source; ; ) /*use resource*/resource
