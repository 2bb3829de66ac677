// A tagged template may hold an escape that no string could.
const /*def part*/part = 1
String.raw`\unicode ${/*use part*/part}`
