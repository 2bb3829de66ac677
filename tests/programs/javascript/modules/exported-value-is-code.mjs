// The value after `export default` is no part of the export's own names.
const /*def local*/local = 1;
export default { key: /*use local*/local };
