#!/usr/bin/env node
// The first line may name an interpreter.
