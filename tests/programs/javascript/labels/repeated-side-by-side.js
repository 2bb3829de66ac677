// A label may be used again once its statement has ended.
/*def first*/scan: { break /*use first*/scan; }
/*def second*/scan: { break /*use second*/scan; }
