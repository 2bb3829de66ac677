console.log(increment(start));

function count(items) {
  for (var index = 0; index < items.length; index++) {
    var last = items[index];
  }
  return [index, last];
}
function increment(value) {
  return value + 1;
}

var start = count(["a", "b"])[0];
