# CPTR 415 builds with `make`, and expects `decafc` here.
.PHONY: decafc clean

decafc:
	cargo build --release --locked --bin decafc --target-dir target
	cp target/release/decafc $@

clean:
	rm -f decafc
