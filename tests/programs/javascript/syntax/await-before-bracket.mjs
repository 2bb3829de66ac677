// At the top of a module `await` is an operator, even before `[`.
const /*def task*/task = 1
await [/*use task*/task]
