"""Vector operations on a block of a bitset: eight 64-bit words. A kernel calls each without its `builder`."""

from llvmlite import ir
from numba import types

from xwsat.search.kernels.memory import BLOCK
from xwsat.search.kernels.vectors import (
    POINTER,
    VectorType,
    emit_bits,
    emit_call,
    emit_load,
    emit_repeated,
    emit_store,
    operation,
)

_BLOCK = VectorType(ir.IntType(64), BLOCK)
_WORDS = _BLOCK.llvm


@operation(_BLOCK)
def zero(_: ir.IRBuilder) -> ir.Value:
    return _WORDS(None)


@operation(_BLOCK, POINTER, types.int64)
def load(builder: ir.IRBuilder, words: ir.Value, at: ir.Value) -> ir.Value:
    return emit_load(builder, words, at, _WORDS)


@operation(types.void, POINTER, types.int64, _BLOCK)
def store(builder: ir.IRBuilder, words: ir.Value, at: ir.Value, block: ir.Value) -> None:
    emit_store(builder, words, at, block)


@operation(_BLOCK, types.int64)
def repeated(builder: ir.IRBuilder, word: ir.Value) -> ir.Value:
    return emit_repeated(builder, word, BLOCK)


@operation(_BLOCK, _BLOCK, _BLOCK)
def both(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
    return builder.and_(first, second)


@operation(_BLOCK, _BLOCK, _BLOCK)
def either(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
    return builder.or_(first, second)


@operation(_BLOCK, _BLOCK, _BLOCK)
def without(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
    return builder.and_(first, builder.xor(second, _WORDS([-1] * BLOCK)))


@operation(types.int64, _BLOCK)
def filled_words(builder: ir.IRBuilder, block: ir.Value) -> ir.Value:
    """A bit for each word that is not 0."""
    return emit_bits(builder, builder.icmp_unsigned("!=", block, _WORDS(None)))


@operation(_BLOCK, _BLOCK, _BLOCK)
def add_bit_counts(builder: ir.IRBuilder, counts: ir.Value, block: ir.Value) -> ir.Value:
    """Word by word, the count so far plus the bits that the block has set."""
    return builder.add(counts, emit_call(builder, "llvm.ctpop.v8i64", _WORDS, block))


@operation(types.int64, _BLOCK)
def total(builder: ir.IRBuilder, counts: ir.Value) -> ir.Value:
    return emit_call(builder, "llvm.vector.reduce.add.v8i64", _WORDS.element, counts)


@operation(_BLOCK, _BLOCK, _BLOCK)
def lesser(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
    return emit_call(builder, "llvm.smin.v8i64", _WORDS, first, second)


@operation(types.int64, _BLOCK)
def least(builder: ir.IRBuilder, block: ir.Value) -> ir.Value:
    return emit_call(builder, "llvm.vector.reduce.smin.v8i64", _WORDS.element, block)
